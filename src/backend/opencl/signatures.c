/* A kernel's record is followed by its name, and then by each parameter's record and name. */
#include "backend/opencl/signatures.h"

#include <string.h>

#include "backend/opencl/types.h"
#include "base/numbers.h"

typedef struct kernel_record {
    uint64_t static_local_bytes;
    uint32_t parameter_count, required_group_size[3];
} kernel_record;

typedef struct parameter_record {
    uint32_t size, alignment, type, element_type, element_size, read_only;
} parameter_record;

/* The kernels are walked twice: to find their types, and once those are measured, to write the records. */
typedef struct walk {
    cl_device_id device;
    cl_program program;
    gantry_opencl_types types;
    gantry_buffer text, *records;
} walk;

/* Images, pipes, samplers and queues are passed as the driver's handles, which Gantry takes as they come. */
static gantry_status describe_parameter(walk *state, cl_uint space, cl_bitfield qualifiers, parameter_record *record) {
    const char *name = gantry_buffer_text(&state->text);
    size_t length = state->text.size;
    bool is_pointer = length && name[length - 1] == '*';
    *record = (parameter_record){.size = sizeof(void *), .alignment = sizeof(void *)};
    if (!is_pointer &&
        (space != CL_KERNEL_ARG_ADDRESS_PRIVATE || !strcmp(name, "sampler_t") || !strcmp(name, "queue_t")))
        return GANTRY_OK;

    uint32_t place;
    GANTRY_TRY(gantry_opencl_types_add(&state->types, name, length - is_pointer, !is_pointer, &place));
    const gantry_opencl_type *type = &state->types.all[place];
    if (!is_pointer) {
        *record = (parameter_record){.size = type->size, .alignment = type->alignment, .type = type->kind};
        return GANTRY_OK;
    }
    record->type = space == CL_KERNEL_ARG_ADDRESS_LOCAL ? GANTRY_TYPE_LOCAL : GANTRY_TYPE_POINTER;
    record->element_type = type->kind;
    record->element_size = type->size;
    bool is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    record->read_only = is_const ? GANTRY_FACT_YES : GANTRY_FACT_NO;
    return GANTRY_OK;
}

/* A pointer whose type is a typedef shows only by its address space. */
static void mark_hidden_pointer(walk *state, cl_uint space, cl_uint access, cl_bitfield qualifiers) {
    bool is_handle = access != CL_KERNEL_ARG_ACCESS_NONE || qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE || is_handle || strchr(gantry_buffer_text(&state->text), '*')) return;
    gantry_buffer_truncate(&state->text, 0);
    gantry_buffer_append_text(&state->text, "void*");
}

static gantry_status walk_parameter(walk *state, cl_kernel kernel, cl_uint index) {
    cl_uint space = 0, access = 0;
    cl_bitfield qualifiers = 0;
#define READ(query, value) gantry_cl.clGetKernelArgInfo(kernel, index, query, sizeof(value), &(value), NULL)
    cl_int result = READ(CL_KERNEL_ARG_ADDRESS_QUALIFIER, space);
    if (!result) result = READ(CL_KERNEL_ARG_ACCESS_QUALIFIER, access);
    if (!result) result = READ(CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers);
#undef READ
    if (!result)
        result = GANTRY_OPENCL_READ_TEXT(&state->text, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    GANTRY_TRY(gantry_opencl_check(result, "read a kernel's parameters"));
    mark_hidden_pointer(state, space, access, qualifiers);
    parameter_record record;
    GANTRY_TRY(describe_parameter(state, space, qualifiers, &record));

    result = GANTRY_OPENCL_READ_TEXT(&state->text, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
    gantry_buffer_append(state->records, &record, sizeof record);
    gantry_buffer_append(state->records, gantry_buffer_text(&state->text), state->text.size + 1);
    return gantry_opencl_check(result, "read a kernel's parameters");
}

static gantry_status walk_kernel(walk *state, cl_kernel kernel, const char *name) {
    kernel_record record = {0};
    size_t required[3] = {0};
    cl_int result =
        gantry_cl.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &record.parameter_count, NULL);
    if (!result)
        result = gantry_cl.clGetKernelWorkGroupInfo(kernel, state->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                                    sizeof required, required, NULL);
    if (!result)
        result = gantry_cl.clGetKernelWorkGroupInfo(kernel, state->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong),
                                                    &record.static_local_bytes, NULL);
    GANTRY_TRY(gantry_opencl_check(result, "read a kernel's facts"));
    for (int d = 0; d < 3; d++) record.required_group_size[d] = gantry_saturate_32(required[d]);
    gantry_buffer_append(state->records, &record, sizeof record);
    gantry_buffer_append(state->records, name, strlen(name) + 1);
    for (cl_uint i = 0; i < record.parameter_count; i++) GANTRY_TRY(walk_parameter(state, kernel, i));
    return GANTRY_OK;
}

/* Each name in `names` ends with a NUL. */
static gantry_status walk_kernels(walk *state, const gantry_buffer *names) {
    gantry_buffer_truncate(state->records, 0);
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1) {
        cl_int result;
        cl_kernel kernel = gantry_cl.clCreateKernel(state->program, names->data + at, &result);
        GANTRY_TRY(gantry_opencl_check(result, "open a kernel"));
        gantry_status status = walk_kernel(state, kernel, names->data + at);
        gantry_cl.clReleaseKernel(kernel);
        GANTRY_TRY(status);
    }
    return gantry_buffer_check(state->records);
}

static gantry_status list_kernels(cl_program program, gantry_buffer *names) {
    size_t count = 0;
    cl_int result = gantry_cl.clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (!result && count) result = GANTRY_OPENCL_READ_TEXT(names, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    for (size_t i = 0; i < names->size; i++)
        if (names->data[i] == ';') names->data[i] = '\0';
    return gantry_opencl_check(result, "list a program's kernels");
}

gantry_status gantry_opencl_signatures_write(const gantry_opencl_input *source, cl_program program,
                                             gantry_buffer *records) {
    walk state = {.device = source->entry->handle, .program = program, .records = records};
    gantry_buffer names = {0};
    gantry_status status = list_kernels(program, &names);
    if (status == GANTRY_OK) status = walk_kernels(&state, &names);
    if (status == GANTRY_OK) status = gantry_opencl_types_measure(&state.types, source);
    if (status == GANTRY_OK) status = walk_kernels(&state, &names);
    gantry_buffer_free(&names);
    gantry_buffer_free(&state.text);
    gantry_arena_free(&state.types.arena);
    return status;
}

/* ---- Reading. The cache checks an entry's digest, so the records are as they were written. ------------------------
 */

/* Gives a copy of the name that follows the record. */
static const char *take(const char **at, void *record, size_t size, gantry_arena *arena) {
    memcpy(record, *at, size);
    const char *name = *at + size;
    *at = name + strlen(name) + 1;
    return gantry_arena_copy(arena, name, strlen(name));
}

static bool read_kernel(const char **at, gantry_arena *arena, gantry_kernel_facts *kernel) {
    kernel_record record;
    const char *name = take(at, &record, sizeof record, arena);
    *kernel = (gantry_kernel_facts){
        .name = name,
        .symbol = name,
        .parameters = gantry_arena_allocate(arena, record.parameter_count, sizeof *kernel->parameters),
        .parameter_count = record.parameter_count,
        .static_local_bytes = record.static_local_bytes};
    if (!name || !kernel->parameters) return false;
    memcpy(kernel->required_group_size, record.required_group_size, sizeof record.required_group_size);

    for (uint32_t i = 0; i < record.parameter_count; i++) {
        parameter_record parameter;
        name = take(at, &parameter, sizeof parameter, arena);
        if (!name) return false;
        uint32_t offset = gantry_saturate_32(gantry_round_up(kernel->argument_bytes, parameter.alignment));
        kernel->parameters[i] = (gantry_parameter_facts){.name = name,
                                                         .size = parameter.size,
                                                         .offset = offset,
                                                         .type = (gantry_type)parameter.type,
                                                         .element_type = (gantry_type)parameter.element_type,
                                                         .element_size = parameter.element_size,
                                                         .read_only = (gantry_fact)parameter.read_only,
                                                         .flags = GANTRY_PARAMETER_SIGN_KNOWN};
        kernel->argument_bytes = gantry_saturate_32((uint64_t)offset + parameter.size);
    }
    gantry_kernel_facts_find_scratch(kernel);
    return true;
}

gantry_status gantry_opencl_signatures_read(const gantry_buffer *records, gantry_arena *arena,
                                            gantry_program_facts *facts) {
    for (const char *at = gantry_buffer_text(records), *end = at + records->size; at < end; facts->kernel_count++) {
        facts->kernels = gantry_arena_grow(arena, facts->kernels, facts->kernel_count, sizeof *facts->kernels);
        if (!facts->kernels || !read_kernel(&at, arena, &facts->kernels[facts->kernel_count])) {
            facts->kernel_count = 0;
            return GANTRY_FAIL_MEMORY();
        }
    }
    return GANTRY_OK;
}
