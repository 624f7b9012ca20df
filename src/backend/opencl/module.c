#include "backend/common/entries.h"
#include "backend/common/storage.h"
#include "backend/opencl/objects.h"
#include "backend/opencl/program.h"
#include "base/heap.h"
#include "base/numbers.h"

enum { SCRATCH_ALIGNMENT = 16 };

gantry_status gantry_opencl_module_load(void *device, const gantry_artifact *artifact, void **module) {
    gantry_opencl_device *on = device;
    gantry_opencl_module *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->device = on;
    gantry_buffer options = {0};
    gantry_status status = gantry_spirv_write_options(artifact, on->entry->dialect.rounds_division, &options);
    gantry_source code = gantry_artifact_part(artifact, GANTRY_PART_CODE);
    gantry_opencl_input input = {on->entry,
                                 on->context,
                                 artifact->path,
                                 gantry_buffer_text(&options),
                                 gantry_buffer_text(&artifact->parts[GANTRY_PART_HEADERS]),
                                 artifact->code,
                                 code.data,
                                 code.size};
    if (status == GANTRY_OK) status = gantry_opencl_program_build(&input, NULL, &made->handle);
    gantry_buffer_free(&options);
    if (status == GANTRY_OK)
        status = gantry_storage_create(&gantry_opencl_backend, device, gantry_storage_kind(&on->entry->facts), artifact,
                                       &made->storage);
    if (status != GANTRY_OK) GANTRY_OPENCL_RELEASE(clReleaseProgram, made->handle);
    return gantry_keep_or_free(status, made, module);
}

gantry_status gantry_opencl_module_find_variable(void *module, const gantry_variable_facts *variable, void **address) {
    const gantry_opencl_module *self = module;
    if (self->storage) *address = self->storage + variable->offset;
    return GANTRY_OK;
}

/* The driver keeps alive what is queued. */
void gantry_opencl_module_unload(void *module) {
    gantry_opencl_module *self = module;
    if (self->storage)
        gantry_opencl_memory_free(self->device, gantry_storage_kind(&self->device->entry->facts), self->storage);
    GANTRY_OPENCL_RELEASE(clReleaseProgram, self->handle);
    gantry_heap_free(module);
}

static cl_int allow_indirect_access(const gantry_opencl_entry *entry, cl_kernel kernel) {
    static const cl_uint kinds[] = {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                    CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                    CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    cl_int result = CL_SUCCESS;
    for (size_t i = 0; !result && entry->uses_usm && !entry->facts.on_cpu && i < GANTRY_COUNT_OF(kinds); i++)
        result = gantry_cl.clSetKernelExecInfo(kernel, kinds[i], sizeof(cl_uint), &(cl_uint){true});
    return result;
}

static cl_int read_sub_group_size(const gantry_opencl_entry *entry, cl_kernel kernel, size_t group_items,
                                  gantry_kernel_facts *found) {
    if (entry->family != GANTRY_OPENCL_INTEL_GPU) return CL_SUCCESS;
    size_t size = entry->facts.limits.min_sub_group_size;
    cl_int result = CL_SUCCESS;
    if (gantry_cl.clGetKernelSubGroupInfo)
        result = gantry_cl.clGetKernelSubGroupInfo(kernel, entry->handle, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                                   sizeof group_items, &group_items, sizeof size, &size, NULL);
    if (!found->sub_group_size || size < found->sub_group_size) found->sub_group_size = (uint32_t)size;
    return result;
}

/* The local memory is the static part alone, as no argument has been set yet. */
static cl_int read_resources(const gantry_opencl_entry *entry, cl_kernel kernel, gantry_kernel_facts *found) {
    size_t items = 0;
    cl_ulong local_bytes = 0;
    cl_int result = gantry_cl.clGetKernelWorkGroupInfo(kernel, entry->handle, CL_KERNEL_WORK_GROUP_SIZE, sizeof items,
                                                       &items, NULL);
    if (!result)
        result = gantry_cl.clGetKernelWorkGroupInfo(kernel, entry->handle, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                                    &local_bytes, NULL);
    if (result) return result;
    found->driver_group_items = gantry_saturate_32(items);
    if (found->uses & GANTRY_USES_SCRATCH)
        local_bytes =
            gantry_round_up(local_bytes, gantry_max(entry->facts.limits.local_argument_alignment, SCRATCH_ALIGNMENT));
    found->static_local_bytes = gantry_max(found->static_local_bytes, local_bytes);
    return read_sub_group_size(entry, kernel, items, found);
}

static gantry_status open_entry(void *function, gantry_entry which, const char *symbol, gantry_kernel_facts *found) {
    gantry_opencl_function *self = function;
    gantry_opencl_kernel *kernel = &self->entries[which];
    kernel->values = gantry_heap_allocate((size_t)found->argument_bytes + 1, 1);
    cl_int result = CL_OUT_OF_HOST_MEMORY;
    if (kernel->values) kernel->handle = gantry_cl.clCreateKernel(self->module->handle, symbol, &result);
    if (!result) result = allow_indirect_access(self->device->entry, kernel->handle);
    if (!result) result = read_resources(self->device->entry, kernel->handle, found);
    return gantry_opencl_check(result, "open a kernel");
}

/* Whether it may reach memory that no argument points to, which costs NVIDIA's driver microseconds at each launch. In a
 * native kernel, an address needs a struct, 64 bits of integer, or bytes to hide in. */
static bool may_follow_pointers(const gantry_kernel_facts *facts) {
    if (facts->kind != GANTRY_KERNEL_NATIVE) return facts->uses & GANTRY_USES_ADDRESSES;
    for (const gantry_parameter_facts *at = facts->parameters; at < facts->parameters + facts->parameter_count; at++) {
        bool is_pointer = at->type == GANTRY_TYPE_POINTER;
        gantry_type type = is_pointer ? at->element_type : at->type;
        uint32_t size = is_pointer ? at->element_size : at->size;
        bool is_narrow = is_pointer
                             ? (type == GANTRY_TYPE_SIGNED || type == GANTRY_TYPE_UNSIGNED) && (size == 2 || size == 4)
                             : size < sizeof(void *);
        if (type != GANTRY_TYPE_FLOAT && type != GANTRY_TYPE_LOCAL && !is_narrow) return true;
    }
    return false;
}

gantry_status gantry_opencl_function_open(void *module, gantry_kernel_facts *facts, void **function) {
    gantry_opencl_function *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->module = module;
    made->device = made->module->device;
    made->facts = facts;
    if (facts->kind != GANTRY_KERNEL_NATIVE) made->places = gantry_opencl_c_find_places(facts);
    made->follows_pointers = made->device->lists_allocations && may_follow_pointers(facts);
    pthread_mutex_init(&made->lock, NULL);

    /* No driver tells whether a native kernel has a barrier, and counting one can only lower its residency. */
    if (facts->kind == GANTRY_KERNEL_NATIVE) facts->barriers = (uint32_t)gantry_max(facts->barriers, 1);
    gantry_status status = gantry_entries_open(facts, open_entry, made);
    if (status == GANTRY_OK)
        *function = made;
    else
        gantry_opencl_function_close(made);
    return status;
}

gantry_status gantry_opencl_function_get_native(void *function, void **native) {
    gantry_opencl_function *self = function;
    cl_int result = CL_SUCCESS;
    pthread_mutex_lock(&self->lock);
    if (!self->native) self->native = gantry_cl.clCreateKernel(self->module->handle, self->facts->symbol, &result);
    *native = self->native;
    pthread_mutex_unlock(&self->lock);
    return gantry_opencl_check(result, "open a kernel");
}

void gantry_opencl_function_close(void *function) {
    gantry_opencl_function *self = function;
    for (int i = 0; i < GANTRY_ENTRY_COUNT; i++) {
        GANTRY_OPENCL_RELEASE(clReleaseKernel, self->entries[i].handle);
        gantry_heap_free(self->entries[i].values);
    }
    GANTRY_OPENCL_RELEASE(clReleaseKernel, self->native);
    pthread_mutex_destroy(&self->lock);
    gantry_heap_free(self);
}
