#include "backend/opencl/types.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static const gantry_opencl_type scalars[] = {
    {"char", .kind = GANTRY_TYPE_SIGNED, 1, 1},  {"uchar", .kind = GANTRY_TYPE_UNSIGNED, 1, 1},
    {"short", .kind = GANTRY_TYPE_SIGNED, 2, 2}, {"ushort", .kind = GANTRY_TYPE_UNSIGNED, 2, 2},
    {"int", .kind = GANTRY_TYPE_SIGNED, 4, 4},   {"uint", .kind = GANTRY_TYPE_UNSIGNED, 4, 4},
    {"long", .kind = GANTRY_TYPE_SIGNED, 8, 8},  {"ulong", .kind = GANTRY_TYPE_UNSIGNED, 8, 8},
    {"float", .kind = GANTRY_TYPE_FLOAT, 4, 4},  {"double", .kind = GANTRY_TYPE_FLOAT, 8, 8},
    {"half", .kind = GANTRY_TYPE_FLOAT, 2, 2}};

/* A vector counts as a struct, and one of three has the room of four. */
static void find_built_in(gantry_opencl_type *type) {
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

gantry_status gantry_opencl_types_add(gantry_opencl_types *types, const char *name, size_t length, bool by_value,
                                      uint32_t *place) {
    if (!gantry_name_index_find(&types->names, name, length, place)) {
        char *copy = gantry_arena_copy(&types->arena, name, length);
        types->all = gantry_arena_grow(&types->arena, types->all, types->count, sizeof *types->all);
        if (!copy || !types->all) return GANTRY_FAIL_MEMORY();
        GANTRY_TRY(gantry_name_index_add(&types->names, &types->arena, copy, length, place));
        types->all[types->count] = (gantry_opencl_type){.name = copy};
        find_built_in(&types->all[types->count++]);
    }
    types->all[*place].by_value |= by_value;
    return GANTRY_OK;
}

static bool needs_probe(const gantry_opencl_type *type, bool values_only) {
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

static gantry_status read_probe(cl_program program, uint32_t place, gantry_opencl_type *type) {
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
    *type = (gantry_opencl_type){type->name, type->by_value, (gantry_type)lengths[2], lengths[0], lengths[1]};
    if (!type->by_value || (type->size && type->alignment)) return GANTRY_OK;
    return GANTRY_FAIL(UNSUPPORTED, "the driver doesn't tell the size of '%s', which a kernel takes", type->name);
}

static gantry_status run_probes(gantry_opencl_types *types, const gantry_opencl_input *source, bool values_only) {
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

/* A pointer may point to a struct that is never defined, whose probe fails the build. */
gantry_status gantry_opencl_types_measure(gantry_opencl_types *types, const gantry_opencl_input *source) {
    gantry_status status = run_probes(types, source, false);
    return status == GANTRY_ERROR_PROGRAM ? run_probes(types, source, true) : status;
}
