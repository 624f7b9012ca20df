#include "language/unit.h"

#include <inttypes.h>

#include "base/heap.h"
#include "base/numbers.h"
#include "language/guarded.h"
#include "language/library.h"
#include "model/launch_header.h"

extern const char gantry_embedded_kernel_h[], gantry_embedded_launch_header_h[], gantry_embedded_scratch_zones[];

static void append_part(gantry_buffer *unit, const char *name, const char *text) {
    gantry_buffer_format(unit, "\n#line 1 \"<gantry %s>\"\n", name);
    gantry_buffer_append_text(unit, text);
}

static void define_program_macros(gantry_buffer *unit, uint32_t sub_group_size, gantry_check check, bool guarded) {
    gantry_buffer_append_text(unit, "#define GANTRY_OMITS_DECLARATIONS_\n");
    gantry_buffer_format(unit, "#define GANTRY_CHECKS_ACCESSES_ %d\n", check == GANTRY_CHECK_FULL);
    gantry_buffer_format(unit, "#define GANTRY_SCRATCH_OFFSET_ %d\n", guarded ? GANTRY_SCRATCH_ZONE_BYTES : 0);
    gantry_buffer_format(unit, "#define GANTRY_SUB_GROUP_SIZE_ %" PRIu32 "u\n", sub_group_size);
#define DEFINE_BIT(bit) gantry_buffer_format(unit, "#define " #bit "_ %d\n", bit)
    DEFINE_BIT(GANTRY_USES_SCRATCH);
    DEFINE_BIT(GANTRY_USES_SUB_GROUP);
    DEFINE_BIT(GANTRY_USES_GROUP_BARRIER);
    DEFINE_BIT(GANTRY_USES_GROUP_REDUCTION);
    DEFINE_BIT(GANTRY_USES_GRID_BARRIER);
    DEFINE_BIT(GANTRY_USES_GRID_REDUCTION);
    DEFINE_BIT(GANTRY_USES_ATOMICS);
    DEFINE_BIT(GANTRY_USES_PRIVATE_MEMORY);
    DEFINE_BIT(GANTRY_USES_SEVERAL_STORES);
    DEFINE_BIT(GANTRY_USES_STORAGE);
    DEFINE_BIT(GANTRY_USES_RANGE_REDUCTION);
    DEFINE_BIT(GANTRY_USES_ORDERED_SUM);
    DEFINE_BIT(GANTRY_USES_JUMPS);
#undef DEFINE_BIT
}

/* `before` and `after` go round the type's name. */
static void append_type(gantry_buffer *unit, const char *before, const gantry_kernel_facts *kernel, uint32_t index,
                        const char *after) {
    gantry_buffer_format(unit, "%sgantry_parameter_%" PRIu32 "_%s%s", before, index, kernel->symbol, after);
}

static void append_parameters(gantry_buffer *unit, const gantry_kernel_facts *kernel) {
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        append_type(unit, " , ", kernel, i, "");
        gantry_buffer_format(unit, " gantry_%" PRIu32, i);
    }
}

static void append_arguments(gantry_buffer *unit, const gantry_kernel_facts *kernel) {
    for (uint32_t i = 0; i < kernel->parameter_count; i++) gantry_buffer_format(unit, " , gantry_%" PRIu32, i);
}

static void define_parameter_macros(gantry_buffer *unit, const gantry_kernel_facts *kernel) {
    const gantry_parameter_facts *parameters = kernel->parameters;
    gantry_buffer_append_text(unit, "#define GANTRY_ENTRY_PARAMETERS");
    append_parameters(unit, kernel);
    gantry_buffer_append_text(unit, "\n#define GANTRY_ENTRY_ARGUMENTS");
    append_arguments(unit, kernel);

    gantry_buffer_append_text(unit, "\n#define GANTRY_ENTRY_UNPACK(gantry_bytes)");
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        append_type(unit, " , *(const ", kernel, i, " *)");
        gantry_buffer_format(unit, "((gantry_bytes) + %" PRIu32 ")", parameters[i].offset);
    }

    gantry_buffer_append_text(unit, "\n#define GANTRY_ENTRY_EACH(GANTRY_POINTER, GANTRY_VALUE)");
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        gantry_buffer_format(unit, " GANTRY_%s(%" PRIu32,
                             parameters[i].type == GANTRY_TYPE_POINTER ? "POINTER" : "VALUE", i);
        append_type(unit, ", ", kernel, i, ")");
    }
    gantry_buffer_append_text(unit, "\n");
}

static void assert_parameter_sizes(gantry_buffer *unit, const gantry_kernel_facts *kernel) {
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const gantry_parameter_facts *parameter = &kernel->parameters[i];
        if (parameter->type == GANTRY_TYPE_POINTER) continue;
        append_type(unit, "_Static_assert(sizeof(", kernel, i, ")");
        gantry_buffer_format(
            unit, " == %" PRIu32 ", \"parameter %" PRIu32 " has another size on this device than on the host\");\n",
            parameter->size, i + 1);
    }
}

/* Where every kernel has the device's, the library's loops over lanes have constant bounds before anything is inlined.
 */
static void define_lanes(gantry_buffer *unit, uint32_t sub_group_size, const gantry_program_facts *facts) {
    bool vary = false;
    for (uint32_t i = 0; i < facts->kernel_count; i++)
        vary |= facts->kernels[i].sub_group_size && facts->kernels[i].sub_group_size != sub_group_size;
    gantry_buffer_format(unit, "#define GANTRY_LANES_VARY_ %d\n", vary);
}

static void append_entry(gantry_buffer *unit, const gantry_dialect *dialect, const char *prefix,
                         const gantry_kernel_facts *kernel) {
    static const char *const macros[] = {"KERNEL",         "NAME",        "IS_RANGE",  "USES",    "MAX_ITEMS",
                                         "GROUP_SIZE",     "PARAMETERS",  "ARGUMENTS", "UNPACK",  "EACH",
                                         "ARGUMENT_BYTES", "LOCAL_BYTES", "LANES",     "IS_SPLIT"};
    uint64_t required_items = gantry_volume_32(kernel->required_group_size);
    append_part(unit, "parameters", "");
    gantry_buffer_format(unit,
                         "#define GANTRY_ENTRY_KERNEL %s%s\n"
                         "#define GANTRY_ENTRY_NAME(gantry_kind) gantry_##gantry_kind##_%s\n"
                         "#define GANTRY_ENTRY_IS_RANGE %d\n"
                         "#define GANTRY_ENTRY_USES %" PRIu32 "\n"
                         "#define GANTRY_ENTRY_MAX_ITEMS %" PRIu64 "\n",
                         prefix, kernel->symbol, kernel->symbol, kernel->kind == GANTRY_KERNEL_RANGE, kernel->uses,
                         required_items ? required_items : kernel->bound_group_items);
    gantry_buffer_format(unit, "#define GANTRY_ENTRY_GROUP_SIZE %" PRIu32 ", %" PRIu32 ", %" PRIu32 "\n",
                         kernel->required_group_size[0], kernel->required_group_size[1],
                         kernel->required_group_size[2]);
    gantry_buffer_format(unit, "#define GANTRY_ENTRY_ARGUMENT_BYTES %zu\n",
                         sizeof(gantry_launch_header) + kernel->argument_bytes);
    gantry_buffer_format(unit, "#define GANTRY_ENTRY_LOCAL_BYTES %" PRIu32 "\n",
                         gantry_kernel_facts_local_extent(kernel));
    gantry_buffer_format(unit, "#define GANTRY_ENTRY_LANES %" PRIu32 "\n", kernel->sub_group_size);
    gantry_buffer_format(unit, "#define GANTRY_ENTRY_IS_SPLIT %d\n", kernel->cpu_method == GANTRY_CPU_METHOD_SPLIT);
    define_parameter_macros(unit, kernel);
    assert_parameter_sizes(unit, kernel);
    append_part(unit, "entry", dialect->entry);
    for (size_t i = 0; i < GANTRY_COUNT_OF(macros); i++)
        gantry_buffer_format(unit, "#undef GANTRY_ENTRY_%s\n", macros[i]);
}

static gantry_status append_guarded_entry(gantry_buffer *unit, const gantry_dialect *dialect,
                                          const gantry_kernel_facts *kernel) {
    gantry_kernel_facts *wrapper = gantry_guarded_facts(kernel);
    if (!wrapper) return GANTRY_FAIL_MEMORY();
    append_part(unit, "guard", "");
    append_type(unit, "typedef GANTRY_GLOBAL void *", kernel, kernel->parameter_count, ";\n");
    gantry_buffer_format(
        unit, "GANTRY_KERNEL void gantry_guarded_%s(gantry_context *gantry_here, gantry_group_item gantry_whole",
        kernel->symbol);
    append_parameters(unit, wrapper);
    gantry_buffer_format(unit,
                         ") {\ngantry_group_item gantry_own = "
                         "gantry_paint_zones_(gantry_whole);\ngantry_call_%s(gantry_here, gantry_own",
                         kernel->symbol);
    append_arguments(unit, kernel);
    gantry_buffer_format(
        unit, ");\ngantry_inspect_zones_(gantry_own, (GANTRY_GLOBAL gantry_finding *)gantry_%" PRIu32 ");\n}\n",
        kernel->parameter_count);
    append_entry(unit, dialect, "gantry_guarded_", wrapper);
    gantry_heap_free(wrapper);
    return GANTRY_OK;
}

gantry_status gantry_unit_generate(const gantry_dialect *dialect, uint32_t sub_group_size, gantry_check check,
                                   const gantry_buffer *program, const gantry_program_facts *facts,
                                   gantry_buffer *unit) {
    bool guarded = false;
    for (uint32_t i = 0; i < facts->kernel_count; i++) guarded |= gantry_is_guarded(check, &facts->kernels[i]);
    define_program_macros(unit, sub_group_size, check, guarded);
    define_lanes(unit, sub_group_size, facts);
    append_part(unit, "kernel.h", gantry_embedded_kernel_h);
    append_part(unit, "launch header", gantry_embedded_launch_header_h);
    append_part(unit, "prelude", dialect->prelude);
    const char *zones = guarded ? gantry_embedded_scratch_zones : "";
    append_part(unit, "library", "");
    GANTRY_TRY(gantry_library_write(dialect, sub_group_size, gantry_buffer_text(program), zones, unit));
    gantry_buffer_append_text(unit, dialect->opening);
    append_part(unit, "scratch zones", zones);
    gantry_buffer_append(unit, program->data, program->size);
    for (uint32_t i = 0; i < facts->kernel_count; i++) {
        if (gantry_is_guarded(check, &facts->kernels[i]))
            GANTRY_TRY(append_guarded_entry(unit, dialect, &facts->kernels[i]));
        else
            append_entry(unit, dialect, "gantry_call_", &facts->kernels[i]);
    }
    append_part(unit, "epilogue", dialect->epilogue);
    return gantry_buffer_check(unit);
}
