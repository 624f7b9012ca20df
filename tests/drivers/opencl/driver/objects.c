/* Every object is one kind of record. None is ever reused, so a stale handle is always caught. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test_driver.h"

enum kind { CONTEXT = 1, QUEUE, EVENT, PROGRAM, KERNEL, MEMORY };
enum { MAX_OBJECTS = 4096, MAX_LISTED = 16 };

typedef struct object {
    const cl_icd_dispatch *dispatch;
    enum kind kind;
    int references;
    cl_device_id device;
    bool busy;   /* a queue with unfinished work, or a program that is built */
    char *start; /* of memory, which is aligned to no more than OpenCL promises */
    size_t bytes;
    const void *listed[MAX_LISTED]; /* a kernel's */
    size_t listed_count;
    int indirect_kinds;
} object;

test_opencl_state test_opencl = {.calls_until_failure = -1};
static object objects[MAX_OBJECTS];
static size_t object_count;

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "OpenCL test driver: %s needs %s\n", __func__, #condition), abort()))

static cl_int outcome(void) {
    return test_opencl.calls_until_failure >= 0 && test_opencl.calls_until_failure-- == 0 ? CL_OUT_OF_HOST_MEMORY : 0;
}

static object *use(const void *handle, enum kind kind) {
    object *found = (object *)handle;
    REQUIRE(!test_opencl.has_exited && found->kind == kind && found->references > 0);
    return found;
}

static void *make(enum kind kind, cl_device_id device, cl_int *result) {
    cl_int own = outcome();
    if (result) *result = own;
    if (own) return NULL;
    REQUIRE(object_count < MAX_OBJECTS);
    test_opencl.live_objects++;
    objects[object_count] = (object){&test_opencl_dispatch, kind, 1, .device = device};
    return &objects[object_count++];
}

static cl_int release(const void *handle, enum kind kind) {
    if (--use(handle, kind)->references == 0) test_opencl.live_objects--;
    return CL_SUCCESS;
}

static object *find_memory(const void *pointer) {
    for (object *at = objects; at < objects + object_count; at++)
        if (at->kind == MEMORY && at->references && (uintptr_t)pointer - (uintptr_t)at->start < at->bytes) return at;
    return NULL;
}

/* clang-format off */
static cl_int release_context(cl_context context) { return release(context, CONTEXT); }
static cl_int release_queue(cl_command_queue queue) { return release(queue, QUEUE); }
static cl_int release_event(cl_event event) { return release(event, EVENT); }
static cl_int release_program(cl_program program) { return release(program, PROGRAM); }
static cl_int release_kernel(cl_kernel kernel) { return release(kernel, KERNEL); }
static cl_int retain_queue(cl_command_queue queue) { return use(queue, QUEUE)->references++, CL_SUCCESS; }
static cl_int flush(cl_command_queue queue) { return use(queue, QUEUE), outcome(); }
static cl_int finish(cl_command_queue queue) { return use(queue, QUEUE)->busy = false, test_opencl.finish_result; }
/* clang-format on */

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *result) {
    return make(CONTEXT, devices[0], result);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_bitfield properties, cl_int *result) {
    REQUIRE(use(context, CONTEXT)->device == device);
    return make(QUEUE, device, result);
}

static cl_int enqueue_marker(cl_command_queue queue, cl_uint count, const cl_event *after, cl_event *event) {
    cl_int result;
    *event = make(EVENT, use(queue, QUEUE)->device, &result);
    return result;
}

static cl_int enqueue_barrier(cl_command_queue queue, cl_uint count, const cl_event *after, cl_event *event) {
    REQUIRE(use(queue, QUEUE)->device == use(after[0], EVENT)->device);
    return outcome();
}

/* ---- Memory ------------------------------------------------------------------------------------------------------ */

static void *allocate(cl_context context, size_t bytes, cl_int *result) {
    object *made = bytes <= 1 << 24 ? make(MEMORY, use(context, CONTEXT)->device, result) : NULL;
    if (!made) return NULL;
    made->bytes = bytes;
    return made->start = (char *)aligned_alloc(256, (bytes + 383) / 256 * 256) + 128;
}

static cl_int usm_free(cl_context context, void *pointer) {
    object *memory = find_memory(pointer);
    REQUIRE(memory && memory->start == pointer && memory->device == use(context, CONTEXT)->device);
    for (const object *at = objects; at < objects + object_count; at++) REQUIRE(at->kind != QUEUE || !at->busy);
    free(memory->start - 128);
    return release(memory, MEMORY);
}

static void *svm_allocate(cl_context context, cl_bitfield flags, size_t bytes, cl_uint alignment) {
    cl_bitfield svm = use(context, CONTEXT)->device->svm;
    REQUIRE(svm && alignment <= 128 && !(flags & CL_MEM_SVM_ATOMICS));
    REQUIRE(svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER || !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER));
    return allocate(context, bytes, NULL);
}

static void svm_free(cl_context context, void *pointer) {
    REQUIRE(use(context, CONTEXT)->device->svm);
    usm_free(context, pointer);
}

static void *usm_allocate(cl_context context, cl_device_id device, const cl_bitfield *properties, size_t bytes,
                          cl_uint alignment, cl_int *result) {
    REQUIRE(device->usm && alignment <= 128);
    test_opencl.usm_calls++;
    return allocate(context, bytes, result);
}

static void *usm_allocate_host(cl_context context, const cl_bitfield *properties, size_t bytes, cl_uint alignment,
                               cl_int *result) {
    return usm_allocate(context, use(context, CONTEXT)->device, properties, bytes, alignment, result);
}

static cl_int fill(cl_command_queue queue, void *destination, const void *pattern, size_t pattern_bytes, size_t bytes,
                   cl_uint count, const cl_event *after, cl_event *event) {
    REQUIRE(find_memory(destination) && find_memory(destination) == find_memory((char *)destination + bytes - 1));
    for (size_t i = 0; i < bytes; i += pattern_bytes) memcpy((char *)destination + i, pattern, pattern_bytes);
    return event ? enqueue_marker(queue, count, after, event) : outcome();
}

static cl_int usm_fill(cl_command_queue queue, void *destination, const void *pattern, size_t pattern_bytes,
                       size_t bytes, cl_uint count, const cl_event *after, cl_event *event) {
    REQUIRE(use(queue, QUEUE)->device->usm);
    return fill(queue, destination, pattern, pattern_bytes, bytes, count, after, event);
}

static cl_int copy(cl_command_queue queue, cl_bool blocking, void *destination, const void *source, size_t bytes,
                   cl_uint count, const cl_event *after, cl_event *event) {
    REQUIRE(use(queue, QUEUE) && !blocking);
    memcpy(destination, source, bytes);
    return outcome();
}

/* ---- Programs and kernels ---------------------------------------------------------------------------------------- */

char test_opencl_source[1 << 20], test_opencl_options[256];

static const char binary[] = "a test driver's binary";

static cl_program from_source(cl_context context, cl_uint count, const char **texts, const size_t *sizes,
                              cl_int *result) {
    REQUIRE(count == 1 && sizes[0] < sizeof test_opencl_source);
    memcpy(test_opencl_source, texts[0], sizes[0]);
    test_opencl_source[sizes[0]] = '\0';
    return make(PROGRAM, use(context, CONTEXT)->device, result);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
                              const unsigned char **binaries, cl_int *statuses, cl_int *result) {
    REQUIRE(sizes[0] == sizeof binary && memcmp(binaries[0], binary, sizeof binary) == 0);
    return make(PROGRAM, use(context, CONTEXT)->device, result);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    REQUIRE(!strstr(options, "correctly-rounded"));
    snprintf(test_opencl_options, sizeof test_opencl_options, "%s", options);
    use(program, PROGRAM)->busy = true;
    return outcome();
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_uint query, size_t room, void *answer,
                             size_t *size) {
    return test_opencl_answer("\n", 2, room, answer, size);
}

static cl_int get_program_info(cl_program program, cl_uint query, size_t room, void *answer, size_t *size) {
    REQUIRE(use(program, PROGRAM)->busy);
    if (query == CL_PROGRAM_BINARY_SIZES) *(size_t *)answer = sizeof binary;
    if (query == CL_PROGRAM_BINARIES) memcpy(*(void **)answer, binary, sizeof binary);
    return outcome();
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *result) {
    REQUIRE(use(program, PROGRAM)->busy);
    return make(KERNEL, use(program, PROGRAM)->device, result);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_uint query, size_t room, void *answer,
                             size_t *size) {
    REQUIRE(use(kernel, KERNEL)->device == device && room == sizeof(size_t));
    *(size_t *)answer = query == CL_KERNEL_WORK_GROUP_SIZE ? 128 : 0;
    return outcome();
}

static cl_int set_value(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    REQUIRE(use(kernel, KERNEL) && size > 0);
    test_opencl.values_set++;
    return outcome();
}

static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    use(kernel, KERNEL);
    test_opencl.pointers_set++;
    return pointer && !find_memory(pointer) ? CL_INVALID_ARG_VALUE : outcome();
}

static cl_int set_exec_info(cl_kernel handle, cl_uint name, size_t size, const void *value) {
    object *kernel = use(handle, KERNEL);
    cl_int result = outcome();
    if (result) return result;
    if (name != CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        REQUIRE(kernel->device->usm && size == sizeof(cl_bool));
        kernel->indirect_kinds += *(const cl_bool *)value == CL_TRUE;
        return CL_SUCCESS;
    }
    REQUIRE(kernel->device->svm && size > 0 && size <= sizeof kernel->listed);
    memcpy(kernel->listed, value, size);
    kernel->listed_count = size / sizeof(void *);
    test_opencl.lists_set++;
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t *offset,
                     const size_t *size, const size_t *group_size, cl_uint count, const cl_event *after,
                     cl_event *event) {
    const object *kernel = use(handle, KERNEL);
    for (size_t i = 0; i < kernel->listed_count; i++) REQUIRE(find_memory(kernel->listed[i]));
    REQUIRE(size[0] % group_size[0] == 0 && group_size[0] <= 128 && size[0] <= UINT32_MAX);
    use(queue, QUEUE)->busy = true;
    test_opencl.launches++;
    test_opencl.listed_pointers = kernel->listed_count;
    test_opencl.indirect_kinds = kernel->indirect_kinds;
    test_opencl.global_size = size[0];
    test_opencl.group_size = group_size[0];
    return outcome();
}

void test_opencl_add_object_calls(cl_icd_dispatch *dispatch) {
    dispatch->clCreateContext = create_context;
    dispatch->clReleaseContext = release_context;
    dispatch->clCreateCommandQueue = create_queue;
    dispatch->clRetainCommandQueue = retain_queue;
    dispatch->clReleaseCommandQueue = release_queue;
    dispatch->clFlush = flush;
    dispatch->clFinish = finish;
    dispatch->clEnqueueMarkerWithWaitList = enqueue_marker;
    dispatch->clEnqueueBarrierWithWaitList = enqueue_barrier;
    dispatch->clReleaseEvent = release_event;
    dispatch->clEnqueueSVMMemFill = fill;
    dispatch->clSVMAlloc = svm_allocate;
    dispatch->clSVMFree = svm_free;
    dispatch->clEnqueueSVMMemcpy = copy;
    dispatch->clCreateProgramWithSource = from_source;
    dispatch->clCreateProgramWithBinary = from_binary;
    dispatch->clBuildProgram = build;
    dispatch->clGetProgramBuildInfo = get_build_info;
    dispatch->clGetProgramInfo = get_program_info;
    dispatch->clReleaseProgram = release_program;
    dispatch->clCreateKernel = create_kernel;
    dispatch->clGetKernelWorkGroupInfo = get_group_info;
    dispatch->clSetKernelArg = set_value;
    dispatch->clSetKernelArgSVMPointer = set_pointer;
    dispatch->clSetKernelExecInfo = set_exec_info;
    dispatch->clEnqueueNDRangeKernel = launch;
    dispatch->clReleaseKernel = release_kernel;
}

void *test_opencl_find_usm_call(const char *name) {
#define OFFER(call, function) \
    if (strcmp(name, #call) == 0) return (void *)(call##_fn){function};
    OFFER(clDeviceMemAllocINTEL, usm_allocate)
    OFFER(clSharedMemAllocINTEL, usm_allocate)
    OFFER(clHostMemAllocINTEL, usm_allocate_host)
    OFFER(clMemFreeINTEL, usm_free)
    OFFER(clSetKernelArgMemPointerINTEL, set_pointer)
    OFFER(clEnqueueMemcpyINTEL, copy)
    OFFER(clEnqueueMemFillINTEL, usm_fill)
    return NULL;
}
