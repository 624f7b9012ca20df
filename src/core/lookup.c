#include "core/lookup.h"
#include "model/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LISTED_KERNELS = 20 };

/* Overloads share a name, so they go by their symbols. */
static const char *unique_name(const gantry_module *module, uint32_t index) {
    const gantry_kernel_facts *kernel = &module->artifact.facts.kernels[index];
    return module->index.overloaded[index] ? kernel->symbol : kernel->name;
}

gantry_status gantry_program_get_kernel_name(gantry_program *program, uint32_t index, const char **name) {
    GANTRY_REQUIRE_OUTPUT(name);
    GANTRY_REQUIRE_HANDLE(program);
    const gantry_program_facts *facts = &program->first.artifact.facts;
    if (index >= facts->kernel_count)
        return GANTRY_FAIL(INVALID_ARGUMENT, "kernel %" PRIu32 " of a program that has %" PRIu32, index,
                           facts->kernel_count);
    *name = unique_name(&program->first, index);
    return GANTRY_OK;
}

static gantry_status fail_not_found(const gantry_program *program, const char *name) {
    const gantry_program_facts *facts = &program->first.artifact.facts;
    char names[1024] = "none";
    for (size_t i = 0, used = 0; i < facts->kernel_count && i <= MAX_LISTED_KERNELS; i++, used = strlen(names))
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                 i < MAX_LISTED_KERNELS ? unique_name(&program->first, (uint32_t)i) : "and more");
    return GANTRY_FAIL(KERNEL_NOT_FOUND, "%s has no kernel '%s'; it has %s", program->given.source.path, name, names);
}

/* CUDA and HIP source emit a template's instance only if it is named to the compiler. */
static gantry_status find_instance(gantry_program *program, const char *name, const char *squeezed,
                                   gantry_module **module, int64_t *index) {
    if (!gantry_formats[gantry_program_source_format(&program->given)].has_templates)
        return fail_not_found(program, name);
    *module = program->first.next;
    while (*module && strcmp((*module)->instance, squeezed) != 0) *module = (*module)->next;
    if (!*module) {
        gantry_status status = gantry_program_add_instance(program, name, module);
        if (status == GANTRY_ERROR_PROGRAM && !strchr(name, '<')) return fail_not_found(program, name);
        if (status == GANTRY_ERROR_PROGRAM)
            return GANTRY_FAIL(KERNEL_NOT_FOUND, "cannot instantiate '%s': %s", name, gantry_last_error()->message);
        GANTRY_TRY(status);
    }
    const char *symbol = gantry_buffer_text(&(*module)->artifact.parts[GANTRY_PART_INSTANCE]);
    *index = gantry_kernel_index_find_symbol(&(*module)->index, symbol);
    return *index == GANTRY_NO_KERNEL ? fail_not_found(program, name) : GANTRY_OK;
}

static gantry_status find_by_name(gantry_program *program, const char *name, const char *squeezed,
                                  gantry_module **module, int64_t *index) {
    gantry_namesakes found = gantry_kernel_index_find_name(&program->first.index, squeezed);
    if (found.first == GANTRY_NO_KERNEL) return find_instance(program, name, squeezed, module, index);
    *index = found.first;
    if (found.second == GANTRY_NO_KERNEL) return GANTRY_OK;
    const gantry_kernel_facts *kernels = program->first.artifact.facts.kernels;
    return GANTRY_FAIL(KERNEL_NOT_FOUND,
                       "%s has several kernels named '%s'; ask for one by its symbol, such as %s or %s",
                       program->given.source.path, name, kernels[found.first].symbol, kernels[found.second].symbol);
}

static gantry_status find_kernel(gantry_program *program, const char *name, gantry_module **module, int64_t *index) {
    *module = &program->first;
    *index = gantry_kernel_index_find_symbol(&program->first.index, name);
    if (*index != GANTRY_NO_KERNEL) return GANTRY_OK;

    gantry_arena arena = {0};
    const char *squeezed = gantry_kernel_name_squeeze(&arena, name);
    gantry_status status = squeezed ? find_by_name(program, name, squeezed, module, index) : GANTRY_FAIL_MEMORY();
    gantry_arena_free(&arena);
    return status;
}

static gantry_status check_parameters(const gantry_kernel_facts *facts) {
    for (uint32_t i = 0; i < facts->parameter_count; i++) {
        const gantry_parameter_facts *parameter = &facts->parameters[i];
        if (parameter->unsupported)
            return GANTRY_FAIL(UNSUPPORTED, "parameter %" PRIu32 "%s%s of kernel '%s' is %s, which Gantry can't pass",
                               i, *parameter->name ? " " : "", parameter->name, facts->name, parameter->unsupported);
    }
    return GANTRY_OK;
}

static gantry_status open_kernel(gantry_program *program, const char *name, const gantry_kernel_facts **facts,
                                 void **function) {
    gantry_module *module;
    int64_t index = GANTRY_NO_KERNEL;
    GANTRY_TRY(find_kernel(program, name, &module, &index));
    gantry_kernel_facts *found = &module->artifact.facts.kernels[index];
    if (program->device) GANTRY_TRY(check_parameters(found));
    if (module->backend_module && !module->functions[index]) {
        void *opened;
        GANTRY_TRY(program->device->backend->function_open(module->backend_module, found, &opened));
        module->functions[index] = opened;
    }
    *facts = found;
    *function = module->functions[index];
    return GANTRY_OK;
}

gantry_status gantry_lookup_kernel(gantry_program *program, const char *name, const gantry_kernel_facts **facts,
                                   void **function) {
    pthread_mutex_lock(&program->lock);
    gantry_status status = open_kernel(program, name, facts, function);
    pthread_mutex_unlock(&program->lock);
    return status;
}
