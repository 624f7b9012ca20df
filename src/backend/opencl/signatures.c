#include "backend/opencl/signatures.h"

#include <string.h>

#include "backend/opencl/types.h"
#include "base/numbers.h"

/* The kernels are walked twice: to find their types, and once those are measured, to lay out their parameters. */
typedef struct walk {
    cl_device_id device;
    cl_program program;
    gantry_opencl_types types;
    gantry_buffer text;
    gantry_artifact *artifact;
} walk;

/* Images, pipes, samplers and queues are passed as the driver's handles, which Gantry takes as they come. */
static gantry_status describe_parameter(walk *state, cl_uint space, cl_bitfield qualifiers,
                                        gantry_parameter_facts *parameter, uint32_t *alignment) {
    const char *name = gantry_buffer_text(&state->text);
    size_t length = state->text.size;
    bool is_pointer = length && name[length - 1] == '*';
    *parameter = (gantry_parameter_facts){.size = sizeof(void *), .flags = GANTRY_PARAMETER_SIGN_KNOWN};
    *alignment = sizeof(void *);
    if (!is_pointer &&
        (space != CL_KERNEL_ARG_ADDRESS_PRIVATE || !strcmp(name, "sampler_t") || !strcmp(name, "queue_t")))
        return GANTRY_OK;

    uint32_t place;
    GANTRY_TRY(gantry_opencl_types_add(&state->types, name, length - is_pointer, !is_pointer, &place));
    const gantry_opencl_type *type = &state->types.all[place];
    if (!is_pointer) {
        parameter->size = type->size;
        parameter->type = type->kind;
        *alignment = type->alignment;
        return GANTRY_OK;
    }
    parameter->type = space == CL_KERNEL_ARG_ADDRESS_LOCAL ? GANTRY_TYPE_LOCAL : GANTRY_TYPE_POINTER;
    parameter->element_type = type->kind;
    parameter->element_size = type->size;
    bool is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    parameter->read_only = is_const ? GANTRY_FACT_YES : GANTRY_FACT_NO;
    return GANTRY_OK;
}

/* A pointer whose type is a typedef shows only by its address space. */
static void mark_hidden_pointer(walk *state, cl_uint space, cl_uint access, cl_bitfield qualifiers) {
    bool is_handle = access != CL_KERNEL_ARG_ACCESS_NONE || qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE || is_handle || strchr(gantry_buffer_text(&state->text), '*')) return;
    gantry_buffer_truncate(&state->text, 0);
    gantry_buffer_append_text(&state->text, "void*");
}

static gantry_status walk_parameter(walk *state, cl_kernel kernel, cl_uint index, gantry_kernel_facts *facts) {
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
    gantry_parameter_facts *parameter = &facts->parameters[index];
    uint32_t alignment;
    GANTRY_TRY(describe_parameter(state, space, qualifiers, parameter, &alignment));
    parameter->offset = gantry_saturate_32(gantry_round_up(facts->argument_bytes, gantry_max(alignment, 1)));
    facts->argument_bytes = gantry_saturate_32((uint64_t)parameter->offset + parameter->size);

    result = GANTRY_OPENCL_READ_TEXT(&state->text, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
    GANTRY_TRY(gantry_opencl_check(result, "read a kernel's parameters"));
    parameter->name = gantry_arena_copy(&state->artifact->arena, gantry_buffer_text(&state->text), state->text.size);
    return parameter->name ? GANTRY_OK : GANTRY_FAIL_MEMORY();
}

static gantry_status walk_kernel(walk *state, cl_kernel kernel, const char *name) {
    gantry_program_facts *all = &state->artifact->facts;
    gantry_kernel_facts facts = {0};
    size_t required[3] = {0};
    cl_int result =
        gantry_cl.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &facts.parameter_count, NULL);
    if (!result)
        result = gantry_cl.clGetKernelWorkGroupInfo(kernel, state->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                                    sizeof required, required, NULL);
    if (!result)
        result = gantry_cl.clGetKernelWorkGroupInfo(kernel, state->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong),
                                                    &facts.static_local_bytes, NULL);
    GANTRY_TRY(gantry_opencl_check(result, "read a kernel's facts"));
    for (int d = 0; d < 3; d++) facts.required_group_size[d] = gantry_saturate_32(required[d]);
    gantry_arena *arena = &state->artifact->arena;
    facts.name = facts.symbol = gantry_arena_copy(arena, name, strlen(name));
    facts.parameters = gantry_arena_allocate(arena, facts.parameter_count, sizeof *facts.parameters);
    all->kernels = gantry_arena_grow(arena, all->kernels, all->kernel_count, sizeof facts);
    if (!facts.name || !facts.parameters || !all->kernels) return GANTRY_FAIL_MEMORY();
    for (cl_uint i = 0; i < facts.parameter_count; i++) GANTRY_TRY(walk_parameter(state, kernel, i, &facts));
    gantry_kernel_facts_find_scratch(&facts);
    all->kernels[all->kernel_count++] = facts;
    return GANTRY_OK;
}

/* Each name in `names` ends with a NUL. */
static gantry_status walk_kernels(walk *state, const gantry_buffer *names) {
    state->artifact->facts = (gantry_program_facts){0};
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1) {
        cl_int result;
        cl_kernel kernel = gantry_cl.clCreateKernel(state->program, names->data + at, &result);
        GANTRY_TRY(gantry_opencl_check(result, "open a kernel"));
        gantry_status status = walk_kernel(state, kernel, names->data + at);
        gantry_cl.clReleaseKernel(kernel);
        GANTRY_TRY(status);
    }
    return GANTRY_OK;
}

static gantry_status list_kernels(cl_program program, gantry_buffer *names) {
    size_t count = 0;
    cl_int result = gantry_cl.clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (!result && count) result = GANTRY_OPENCL_READ_TEXT(names, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    for (size_t i = 0; i < names->size; i++)
        if (names->data[i] == ';') names->data[i] = '\0';
    return gantry_opencl_check(result, "list a program's kernels");
}

gantry_status gantry_opencl_signatures_read(const gantry_opencl_input *source, cl_program program,
                                            gantry_artifact *artifact) {
    walk state = {.device = source->entry->handle, .program = program, .artifact = artifact};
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
