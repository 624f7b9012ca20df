#include "core/lookup.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NOT_FOUND = -1, MAX_LISTED_KERNELS = 20 };

/* People space template arguments as they like. */
static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a == ' ') a++;
        while (*b == ' ') b++;
        if (*a != *b) return false;
        if (!*a) return true;
    }
}

static int64_t find_symbol(const gantry_program_facts *facts, const char *symbol) {
    for (uint32_t i = 0; i < facts->kernel_count; i++)
        if (strcmp(facts->kernels[i].symbol, symbol) == 0) return i;
    return NOT_FOUND;
}

static int64_t find_name(const gantry_program_facts *facts, const char *name, uint32_t from) {
    for (uint32_t i = from; i < facts->kernel_count; i++)
        if (same_name(facts->kernels[i].name, name)) return i;
    return NOT_FOUND;
}

/* Overloads share a name, so they go by their symbols. */
static const char *unique_name(const gantry_program_facts *facts, uint32_t index) {
    const gantry_kernel_facts *kernel = &facts->kernels[index];
    if (strcmp(kernel->name, kernel->symbol) == 0) return kernel->symbol;
    bool alone = find_name(facts, kernel->name, 0) == index && find_name(facts, kernel->name, index + 1) == NOT_FOUND;
    return alone ? kernel->name : kernel->symbol;
}

gantry_status gantry_program_get_kernel_name(gantry_program *program, uint32_t index, const char **name) {
    GANTRY_REQUIRE_OUTPUT(name);
    GANTRY_REQUIRE_HANDLE(program);
    const gantry_program_facts *facts = &program->first.build.facts;
    if (index >= facts->kernel_count)
        return GANTRY_FAIL(INVALID_ARGUMENT, "kernel %" PRIu32 " of a program that has %" PRIu32, index,
                           facts->kernel_count);
    *name = unique_name(facts, index);
    return GANTRY_OK;
}

static gantry_status fail_not_found(const gantry_program *program, const char *name) {
    const gantry_program_facts *facts = &program->first.build.facts;
    char names[1024] = "none";
    for (size_t i = 0, used = 0; i < facts->kernel_count && i <= MAX_LISTED_KERNELS; i++, used = strlen(names))
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                 i < MAX_LISTED_KERNELS ? unique_name(facts, (uint32_t)i) : "and more");
    return GANTRY_FAIL(KERNEL_NOT_FOUND, "%s has no kernel '%s'; it has %s", program->source.path, name, names);
}

/* CUDA source emits a template's instance only if it is named to the compiler. */
static gantry_status find_instance(gantry_program *program, const char *name, gantry_module **module, int64_t *index) {
    if (program->request.format != GANTRY_FORMAT_CUDA) return fail_not_found(program, name);
    for (*module = program->first.next; *module && !same_name((*module)->instance, name);) *module = (*module)->next;
    if (!*module) {
        gantry_status status = gantry_program_add_instance(program, name, module);
        if (status == GANTRY_ERROR_PROGRAM && !strchr(name, '<')) return fail_not_found(program, name);
        if (status == GANTRY_ERROR_PROGRAM)
            return GANTRY_FAIL(KERNEL_NOT_FOUND, "cannot instantiate '%s': %s", name, gantry_last_error()->message);
        GANTRY_TRY(status);
    }
    const gantry_build *build = &(*module)->build;
    *index = find_symbol(&build->facts, gantry_buffer_text(&build->compiled.parts[GANTRY_PART_SYMBOL]));
    return *index == NOT_FOUND ? fail_not_found(program, name) : GANTRY_OK;
}

static gantry_status find_kernel(gantry_program *program, const char *name, gantry_module **module, int64_t *index) {
    *module = &program->first;
    const gantry_program_facts *facts = &program->first.build.facts;
    *index = find_symbol(facts, name);
    if (*index != NOT_FOUND) return GANTRY_OK;
    *index = find_name(facts, name, 0);
    if (*index == NOT_FOUND) return find_instance(program, name, module, index);

    int64_t other = find_name(facts, name, (uint32_t)*index + 1);
    if (other == NOT_FOUND) return GANTRY_OK;
    return GANTRY_FAIL(KERNEL_NOT_FOUND,
                       "%s has several kernels named '%s'; ask for one by its symbol, such as %s or %s",
                       program->source.path, name, facts->kernels[*index].symbol, facts->kernels[other].symbol);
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
    int64_t index = NOT_FOUND;
    GANTRY_TRY(find_kernel(program, name, &module, &index));
    gantry_kernel_facts *found = &module->build.facts.kernels[index];
    if (program->device && !module->functions[index]) {
        void *opened;
        GANTRY_TRY(check_parameters(found));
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
