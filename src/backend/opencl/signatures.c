/* The facts of OpenCL C's kernels, which only the driver's compiler knows. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/program.h"
#include "base/name_index.h"
#include "base/numbers.h"

/* ---- Types ------------------------------------------------------------------------------------------------------- */

/* From the name of a type in OpenCL C, which is all that a driver tells of a parameter, to its layout. */

typedef struct named_type {
    const char *name;
    bool by_value; /* a kernel takes it so, and its size must be found */
    gantry_type kind;
    uint32_t size, alignment; /* zeros while unknown */
} named_type;

/* A zeroed set is empty. */
typedef struct type_set {
    gantry_arena arena;
    gantry_name_index names;
    named_type *all;
    uint32_t count;
} type_set;

static const named_type scalars[] = {
    {"char", .kind = GANTRY_TYPE_SIGNED, 1, 1},  {"uchar", .kind = GANTRY_TYPE_UNSIGNED, 1, 1},
    {"short", .kind = GANTRY_TYPE_SIGNED, 2, 2}, {"ushort", .kind = GANTRY_TYPE_UNSIGNED, 2, 2},
    {"int", .kind = GANTRY_TYPE_SIGNED, 4, 4},   {"uint", .kind = GANTRY_TYPE_UNSIGNED, 4, 4},
    {"long", .kind = GANTRY_TYPE_SIGNED, 8, 8},  {"ulong", .kind = GANTRY_TYPE_UNSIGNED, 8, 8},
    {"float", .kind = GANTRY_TYPE_FLOAT, 4, 4},  {"double", .kind = GANTRY_TYPE_FLOAT, 8, 8},
    {"half", .kind = GANTRY_TYPE_FLOAT, 2, 2}};

/* A vector counts as a struct, and one of three has the room of four. */
static void find_built_in(named_type *type) {
    size_t length = strcspn(type->name, "0123456789");
    char *end;
    unsigned long lanes = strtoul(type->name + length, &end, 10);
    bool is_vector = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
    if (*end || (type->name[length] && !is_vector)) return;
    for (size_t i = 0; i < GANTRY_COUNT_OF(scalars); i++) {
        if (strlen(scalars[i].name) != length || strncmp(scalars[i].name, type->name, length) != 0) continue;
        type->kind = is_vector ? GANTRY_TYPE_STRUCT : scalars[i].kind;
        type->size = type->alignment = scalars[i].size * (uint32_t)(lanes == 3 ? 4 : gantry_max(lanes, 1));
    }
}

/* Gives the type's place in `all`. A built-in type's layout is known at once. */
static gantry_status add_type(type_set *types, const char *name, size_t length, bool by_value, uint32_t *place) {
    if (!gantry_name_index_find(&types->names, name, length, place)) {
        char *copy = gantry_arena_copy(&types->arena, name, length);
        types->all = gantry_arena_grow(&types->arena, types->all, types->count, sizeof *types->all);
        if (!copy || !types->all) return GANTRY_FAIL_MEMORY();
        GANTRY_TRY(gantry_name_index_add(&types->names, &types->arena, copy, length, place));
        types->all[types->count] = (named_type){.name = copy};
        find_built_in(&types->all[types->count++]);
    }
    types->all[*place].by_value |= by_value;
    return GANTRY_OK;
}

static bool needs_probe(const named_type *type, bool values_only) {
    return !type->size && strcmp(type->name, "void") != 0 && (type->by_value || !values_only);
}

/* A probe is a kernel whose parameters point to arrays of the lengths wanted, which then show in their types' names.
 * A required group size would show them too, but a compiler may refuse a large one. */
static const char probe_macros[] =
    "#line 1 \"<gantry probes>\"\n"
    "#define GANTRY_IS_(T, U) __builtin_types_compatible_p(T, U)\n"
    "#define GANTRY_INTEGER_(T, sign) (GANTRY_IS_(T, sign char) | GANTRY_IS_(T, sign short) | "
    "GANTRY_IS_(T, sign int) | GANTRY_IS_(T, sign long))\n"
    "#ifdef cl_khr_fp64\n#define GANTRY_DOUBLE_ double\n#else\n#define GANTRY_DOUBLE_ float\n#endif\n"
    "#define GANTRY_PROBE_(name, T) __kernel void name(__global char (*gantry_size)[sizeof(T)], "
    "__global char (*gantry_alignment)[__alignof__(T)], __global char (*gantry_kind)["
    "GANTRY_INTEGER_(T, signed) | GANTRY_IS_(T, char) ? 1 : GANTRY_INTEGER_(T, unsigned) ? 2 : "
    "GANTRY_IS_(T, float) | GANTRY_IS_(T, GANTRY_DOUBLE_) ? 3 : 5]) {}\n";
_Static_assert(GANTRY_TYPE_SIGNED == 1 && GANTRY_TYPE_UNSIGNED == 2 && GANTRY_TYPE_FLOAT == 3 &&
                   GANTRY_TYPE_STRUCT == 5,
               "the probes spell these out");

static gantry_status read_probe(cl_program program, uint32_t place, named_type *type) {
    char name[32];
    snprintf(name, sizeof name, "gantry_probe_%" PRIu32, place);
    cl_int result;
    cl_kernel probe = gantry_cl.clCreateKernel(program, name, &result);
    GANTRY_TRY(gantry_opencl_check(result, "measure a parameter"));
    uint32_t lengths[3] = {0};
    for (cl_uint i = 0; !result && i < GANTRY_COUNT_OF(lengths); i++) {
        char spelled[128] = "";
        result = gantry_cl.clGetKernelArgInfo(probe, i, CL_KERNEL_ARG_TYPE_NAME, sizeof spelled - 1, spelled, NULL);
        const char *bracket = strchr(spelled, '[');
        if (bracket) lengths[i] = gantry_saturate_32(strtoul(bracket + 1, NULL, 10));
    }
    gantry_cl.clReleaseKernel(probe);
    GANTRY_TRY(gantry_opencl_check(result, "measure a parameter"));
    *type = (named_type){type->name, type->by_value, (gantry_type)lengths[2], lengths[0], lengths[1]};
    if (!type->by_value || (type->size && type->alignment)) return GANTRY_OK;
    return GANTRY_FAIL(UNSUPPORTED, "the driver doesn't tell the size of '%s', which a kernel takes", type->name);
}

static gantry_status run_probes(type_set *types, const gantry_opencl_input *source, bool values_only) {
    gantry_buffer text = {0};
    gantry_buffer_append(&text, source->data, source->size);
    gantry_buffer_append_text(&text, probe_macros);
    size_t size_without = text.size;
    for (uint32_t i = 0; i < types->count; i++)
        if (needs_probe(&types->all[i], values_only))
            gantry_buffer_format(&text, "GANTRY_PROBE_(gantry_probe_%" PRIu32 ", __typeof__(%s))\n", i,
                                 types->all[i].name);

    gantry_opencl_input probes = *source;
    probes.data = text.data;
    probes.size = text.size;
    cl_program program = NULL;
    gantry_status status = gantry_buffer_check(&text);
    if (status == GANTRY_OK && text.size > size_without) status = gantry_opencl_program_build(&probes, NULL, &program);
    for (uint32_t i = 0; program && status == GANTRY_OK && i < types->count; i++)
        if (needs_probe(&types->all[i], values_only)) status = read_probe(program, i, &types->all[i]);
    GANTRY_OPENCL_RELEASE(clReleaseProgram, program);
    gantry_buffer_free(&text);
    return status;
}

/* Has the compiler measure the types that `source` defines. One that is only pointed to may stay unknown.
 * A pointer may point to a struct that is never defined, whose probe fails the build. */
static gantry_status measure_types(type_set *types, const gantry_opencl_input *source) {
    gantry_status status = run_probes(types, source, false);
    return status == GANTRY_ERROR_PROGRAM ? run_probes(types, source, true) : status;
}

/* ---- Kernels ----------------------------------------------------------------------------------------------------- */

/* The kernels are walked twice: to find their types, and once those are measured, to lay out their parameters. */
typedef struct walk {
    cl_device_id device;
    cl_program program;
    type_set types;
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
    GANTRY_TRY(add_type(&state->types, name, length - is_pointer, !is_pointer, &place));
    const named_type *type = &state->types.all[place];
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
    if (!facts.name || !facts.parameters) return GANTRY_FAIL_MEMORY();
    for (cl_uint i = 0; i < facts.parameter_count; i++) GANTRY_TRY(walk_parameter(state, kernel, i, &facts));
    gantry_kernel_facts_find_scratch(&facts);
    return GANTRY_ARENA_APPEND(arena, all->kernels, all->kernel_count, facts);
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
    if (status == GANTRY_OK) status = measure_types(&state.types, source);
    if (status == GANTRY_OK) status = walk_kernels(&state, &names);
    gantry_buffer_free(&names);
    gantry_buffer_free(&state.text);
    gantry_arena_free(&state.types.arena);
    return status;
}
