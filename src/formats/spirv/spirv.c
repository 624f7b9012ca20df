/* The reader of SPIR-V: from a module's entry points to their facts. */
#include "formats/native.h"

#include <string.h>

#include "base/numbers.h"
#include "formats/cxx/demangle.h"
#include "formats/spirv/module.h"
#include "formats/variables.h"

enum { STEPS_PER_BYTE = 16, MAX_PARAMETERS = 1 << 16 };

/* Compilers of OpenCL C record what SPIR-V has no word for as strings: "kernel_arg_type.saxpy.float,float*,". */
typedef struct notes {
    gantry_name_index kernels;
    const char **lists;
} notes;

typedef struct spirv_reader {
    gantry_spirv_module module;
    gantry_arena *arena;
    notes types, qualifiers;
    /* Kernels may share a long chain of calls, or one function, and must not cost more than the file's size for it. */
    uint64_t steps_left, bytes_left;
} spirv_reader;

static gantry_status index_notes(gantry_spirv_module *module, const char *prefix, notes *found) {
    found->lists = gantry_arena_allocate(module->arena, module->string_count, sizeof *found->lists);
    if (!found->lists) return GANTRY_FAIL_MEMORY();
    for (uint32_t i = 0, number; i < module->string_count; i++) {
        if (strncmp(module->strings[i], prefix, strlen(prefix)) != 0) continue;
        const char *kernel = module->strings[i] + strlen(prefix), *end = strchr(kernel, '.');
        if (!end) continue;
        GANTRY_TRY(gantry_name_index_add(&found->kernels, module->arena, kernel, (size_t)(end - kernel), &number));
        found->lists[number] = end + 1;
    }
    return GANTRY_OK;
}

static gantry_status spend(spirv_reader *reader, uint64_t bytes) {
    if (bytes > reader->bytes_left) return GANTRY_SPIRV_DAMAGED(&reader->module, "its kernels overlap");
    reader->bytes_left -= bytes;
    return GANTRY_OK;
}

/* The kernel's list, or NULL unless it has one entry for each parameter. */
static gantry_status find_note(spirv_reader *reader, const notes *all, const gantry_kernel_facts *kernel,
                               const char **list) {
    uint32_t number, entries = 0;
    *list = NULL;
    if (!gantry_name_index_find(&all->kernels, kernel->symbol, strlen(kernel->symbol), &number)) return GANTRY_OK;
    for (const char *at = all->lists[number]; *at; at++) entries += *at == ',';
    if (entries == kernel->parameter_count) *list = all->lists[number];
    return spend(reader, strlen(all->lists[number]));
}

static bool names_type(const char *entry, const char *type) {
    return strncmp(entry, type, strlen(type)) == 0 && strchr("*,", entry[strlen(type)]);
}

static void apply_type_note(const char *entry, gantry_parameter_facts *parameter) {
    gantry_type *type = parameter->element_size ? &parameter->element_type : &parameter->type;
    bool is_signed = names_type(entry, "char") || names_type(entry, "short") || names_type(entry, "int") ||
                     names_type(entry, "long");
    if (is_signed && *type == GANTRY_TYPE_UNSIGNED) *type = GANTRY_TYPE_SIGNED;
    if (is_signed || names_type(entry, "uchar") || names_type(entry, "ushort") || names_type(entry, "uint") ||
        names_type(entry, "ulong"))
        parameter->flags |= GANTRY_PARAMETER_SIGN_KNOWN;
}

static gantry_status apply_notes(spirv_reader *reader, gantry_kernel_facts *kernel) {
    const char *types, *qualifiers;
    GANTRY_TRY(find_note(reader, &reader->types, kernel, &types));
    GANTRY_TRY(find_note(reader, &reader->qualifiers, kernel, &qualifiers));
    for (uint32_t i = 0; types && i < kernel->parameter_count; i++, types = strchr(types, ',') + 1)
        apply_type_note(types, &kernel->parameters[i]);
    for (uint32_t i = 0; qualifiers && i < kernel->parameter_count; i++, qualifiers = strchr(qualifiers, ',') + 1) {
        gantry_parameter_facts *parameter = &kernel->parameters[i];
        if (parameter->type == GANTRY_TYPE_POINTER && parameter->read_only == GANTRY_FACT_UNKNOWN)
            parameter->read_only = strncmp(qualifiers, "const", strlen("const")) ? GANTRY_FACT_NO : GANTRY_FACT_YES;
    }
    return GANTRY_OK;
}

static void describe_pointer(const gantry_spirv_entity *declared, gantry_parameter_facts *parameter) {
    const gantry_spirv_entity *pointer = declared->of, *element = pointer->of;
    if (pointer->storage == GANTRY_SPIRV_LOCAL_MEMORY) parameter->type = GANTRY_TYPE_LOCAL;
    parameter->is_atomic_target = parameter->type == GANTRY_TYPE_POINTER && pointer->size == sizeof(void *) &&
                                  declared->vertex.marks & GANTRY_SPIRV_ATOMIC_TARGET;
    if (pointer->storage == GANTRY_SPIRV_CONSTANT_MEMORY || declared->flags & GANTRY_SPIRV_NO_WRITE)
        parameter->read_only = GANTRY_FACT_YES;
    /* A pointer to bytes is also what `void *` becomes, and any pointer whose type the compiler lost. */
    if (!element || element->size <= 1 || element->size > UINT32_MAX) return;
    parameter->element_type = element->type;
    parameter->element_size = (uint32_t)element->size;
}

/* Leaves the parameter's alignment in its `offset`. */
static void describe_parameter(const gantry_spirv_entity *declared, gantry_parameter_facts *parameter) {
    const gantry_spirv_entity *type = declared->of;
    bool by_value = declared->flags & GANTRY_SPIRV_BY_VALUE && type->of;
    if (by_value) type = type->of;
    *parameter = (gantry_parameter_facts){.size = type->size <= UINT32_MAX ? (uint32_t)type->size : 0,
                                          .offset = type->alignment,
                                          .type = type->type,
                                          .unsupported = type->opaque};
    if (by_value) parameter->offset = (uint32_t)gantry_max(type->alignment, declared->alignment);
    if (type->type == GANTRY_TYPE_UNSIGNED && declared->flags & GANTRY_SPIRV_SIGNED)
        parameter->type = GANTRY_TYPE_SIGNED;
    if (type->type == GANTRY_TYPE_POINTER && !by_value) {
        describe_pointer(declared, parameter);
        if (type->size != sizeof(void *)) parameter->unsupported = "a 32-bit pointer";
        if (type->storage == GANTRY_SPIRV_PRIVATE_MEMORY) parameter->unsupported = "a pointer to private memory";
    }
    if (!parameter->size && !parameter->unsupported) parameter->unsupported = "a value of unknown size";
}

static gantry_status read_parameters(spirv_reader *reader, const gantry_spirv_entity *function,
                                     gantry_kernel_facts *kernel) {
    uint32_t count = kernel->parameter_count = function->parameter_count;
    if (count > MAX_PARAMETERS) return GANTRY_SPIRV_DAMAGED(&reader->module, "a kernel has too many parameters");
    GANTRY_TRY(spend(reader, count));
    kernel->parameters = gantry_arena_allocate(reader->arena, count, sizeof *kernel->parameters);
    if (!kernel->parameters) return GANTRY_FAIL_MEMORY();
    for (const gantry_spirv_link *link = function->parameters; link; link = link->next) {
        gantry_parameter_facts *parameter = &kernel->parameters[--count];
        const char *name = link->entity->name ? link->entity->name : "";
        describe_parameter(link->entity, parameter);
        GANTRY_TRY(spend(reader, strlen(name)));
        parameter->name = gantry_arena_copy(reader->arena, name, strlen(name));
        if (!parameter->name) return GANTRY_FAIL_MEMORY();
    }
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        gantry_parameter_facts *parameter = &kernel->parameters[i];
        uint64_t offset = gantry_round_up(kernel->argument_bytes, gantry_max(parameter->offset, 1));
        if (offset + parameter->size > UINT32_MAX)
            return GANTRY_SPIRV_DAMAGED(&reader->module, "a kernel's parameters take over 4 GiB");
        parameter->offset = (uint32_t)offset;
        kernel->argument_bytes = parameter->offset + parameter->size;
    }
    return apply_notes(reader, kernel);
}

/* Lowering gives each kernel that it marks with a yes a last parameter for its scratch. */
static void hide_scratch_parameter(const gantry_spirv_module *module, gantry_kernel_facts *kernel) {
    uint32_t count = kernel->parameter_count;
    if (count == 0 || kernel->parameters[count - 1].type != GANTRY_TYPE_LOCAL) return;
    if (gantry_markers_find(&module->markers, kernel->symbol) != GANTRY_FACT_YES) return;
    kernel->hides_scratch_parameter = true;
    kernel->parameter_count = --count;
    kernel->argument_bytes = count ? kernel->parameters[count - 1].offset + kernel->parameters[count - 1].size : 0;
}

static gantry_status read_bounds(const gantry_spirv_module *module, const gantry_spirv_entity *function,
                                 gantry_kernel_facts *kernel) {
    kernel->sub_group_size = function->sub_group_size;
    if (function->max) kernel->bound_group_items = gantry_saturate_32(gantry_volume_32(function->max));
    if (!function->required) return GANTRY_OK;
    uint32_t size[3];
    memcpy(size, function->required, sizeof size);
    for (int d = 0; function->required_by_id && d < 3; d++) {
        const gantry_spirv_entity *constant = gantry_spirv_find(module, size[d]);
        if (!constant) return GANTRY_SPIRV_DAMAGED(module, "a required size is not defined");
        if (constant->kind != GANTRY_SPIRV_CONSTANT) return GANTRY_OK;
        size[d] = gantry_saturate_32(constant->size);
    }
    if (gantry_volume_32(size) == 0) return GANTRY_SPIRV_DAMAGED(module, "a kernel requires a size of 0");
    memcpy(kernel->required_group_size, size, sizeof size);
    return GANTRY_OK;
}

static uint64_t add_variable(uint64_t bytes, const gantry_spirv_entity *variable) {
    uint64_t alignment = gantry_max(gantry_max(variable->alignment, variable->of->alignment), 1);
    return gantry_saturating_add(gantry_round_up(bytes, alignment), variable->of->size);
}

/* Once the steps run out, the facts stay unknown. */
static gantry_status follow_calls(spirv_reader *reader, gantry_spirv_entity *function, gantry_kernel_facts *kernel) {
    uint32_t flags = 0;
    uint64_t local_bytes = 0;
    bool sizes_known = true;
    kernel->private_bytes = function->size;
    if (reader->steps_left == 0 && function->vertex.edges) return GANTRY_OK;
    gantry_vertex_list_reached(&function->vertex, 0);
    for (const gantry_vertex *vertex = &function->vertex; vertex; vertex = vertex->next) {
        const gantry_spirv_entity *at = (const gantry_spirv_entity *)vertex;
        if (at->kind == GANTRY_SPIRV_LOCAL_VARIABLE) {
            local_bytes = add_variable(local_bytes, at);
            sizes_known &= at->of->size != 0;
        } else if (at->kind == GANTRY_SPIRV_FUNCTION) {
            flags |= at->flags & (GANTRY_SPIRV_BODY | GANTRY_SPIRV_BUILT_IN) ? at->flags : GANTRY_SPIRV_MAY_WAIT;
        } else if (at->kind != GANTRY_SPIRV_EXPRESSION) {
            return GANTRY_SPIRV_DAMAGED(&reader->module, "a function is called but not declared");
        }
        for (const gantry_edge *edge = vertex->edges; edge; edge = edge->next, reader->steps_left--) {
            if (reader->steps_left == 0) return GANTRY_OK;
            const gantry_spirv_entity *used = (const gantry_spirv_entity *)edge->to;
            if (used->kind == GANTRY_SPIRV_FUNCTION)
                kernel->private_bytes = gantry_saturating_add(kernel->private_bytes, used->size);
        }
    }
    kernel->static_local_bytes = sizes_known ? local_bytes : 0;
    kernel->barriers = flags & GANTRY_SPIRV_GROUP_BARRIER ? 1 : 0;
    kernel->has_device_barrier = flags & GANTRY_SPIRV_GRID_BARRIER;
    if (kernel->has_device_barrier)
        kernel->uses_grid_barrier = GANTRY_FACT_YES;
    else if (!(flags & GANTRY_SPIRV_MAY_WAIT))
        kernel->uses_grid_barrier = GANTRY_FACT_NO;
    return GANTRY_OK;
}

static gantry_status read_kernel(spirv_reader *reader, uint32_t index, gantry_kernel_facts *kernel) {
    const gantry_spirv_entry_point *entry = &reader->module.entry_points[index];
    if (entry->function->kind != GANTRY_SPIRV_FUNCTION || !(entry->function->flags & GANTRY_SPIRV_BODY))
        return GANTRY_SPIRV_DAMAGED(&reader->module, "a kernel has no code");
    GANTRY_TRY(gantry_kernel_facts_set_symbol(kernel, reader->arena, entry->name, strlen(entry->name)));
    GANTRY_TRY(read_parameters(reader, entry->function, kernel));
    GANTRY_TRY(read_bounds(&reader->module, entry->function, kernel));
    GANTRY_TRY(follow_calls(reader, entry->function, kernel));
    hide_scratch_parameter(&reader->module, kernel);
    gantry_kernel_facts_find_scratch(kernel);
    return GANTRY_OK;
}

static gantry_status read_kernels(spirv_reader *reader, gantry_program_facts *facts) {
    GANTRY_TRY(index_notes(&reader->module, "kernel_arg_type.", &reader->types));
    GANTRY_TRY(index_notes(&reader->module, "kernel_arg_type_qual.", &reader->qualifiers));
    facts->kernels = gantry_arena_allocate(reader->arena, reader->module.entry_point_count, sizeof *facts->kernels);
    if (!facts->kernels) return GANTRY_FAIL_MEMORY();
    for (; facts->kernel_count < reader->module.entry_point_count; facts->kernel_count++)
        GANTRY_TRY(read_kernel(reader, facts->kernel_count, &facts->kernels[facts->kernel_count]));
    return GANTRY_OK;
}

static gantry_status read_variables(spirv_reader *reader, gantry_program_facts *facts) {
    size_t spent = 0;
    for (uint32_t i = 0; i < reader->module.variable_count; i++) {
        gantry_variable_facts variable = reader->module.variables[i];
        size_t length = strlen(variable.symbol);
        if ((spent += length) > reader->module.source->size)
            return GANTRY_SPIRV_DAMAGED(&reader->module, "a variable is declared twice");
        GANTRY_TRY(gantry_program_facts_add_variable(facts, reader->arena, variable.symbol, length, variable));
    }
    return GANTRY_OK;
}

gantry_status gantry_spirv_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    *facts = (gantry_program_facts){0};
    spirv_reader reader = {
        .arena = arena, .steps_left = (uint64_t)source->size * STEPS_PER_BYTE, .bytes_left = source->size};
    gantry_arena temporary = {0};
    gantry_status status = gantry_spirv_module_read(source, &temporary, &reader.module);
    if (status == GANTRY_OK) status = read_kernels(&reader, facts);
    if (status == GANTRY_OK) status = read_variables(&reader, facts);
    gantry_arena_free(&temporary);
    return status;
}
