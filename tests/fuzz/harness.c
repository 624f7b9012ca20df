#include "fuzz/harness.h"

#include <stdarg.h>
#include <stdio.h>

#include "support/damage.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile size_t name_bytes;

void test_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    abort();
}

/* The sanitizer finds a name that points into the input, which is gone by now. */
static void check_kernel(const gantry_kernel_facts *kernel) {
    damage_check_kernel(kernel);
    name_bytes = strlen(kernel->name) + strlen(kernel->symbol);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) name_bytes += strlen(kernel->parameters[i].name);
    EXPECT(kernel->scratch_parameter <= gantry_kernel_facts_all_parameters(kernel));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const none[] = {NULL};
    char *copy = calloc(size + 1, 1);
    EXPECT(copy);
    memcpy(copy, data, size);
    gantry_arena arena = {0};
    gantry_program_facts facts = {0};
    gantry_status status = fuzz_read(&(gantry_source){"input", copy, size, none, none}, &arena, &facts);
    free(copy);
    if (status == GANTRY_OK)
        for (uint32_t i = 0; i < facts.kernel_count; i++) check_kernel(&facts.kernels[i]);
    else if (status != GANTRY_ERROR_PROGRAM && status != GANTRY_ERROR_UNSUPPORTED)
        FAIL("%s: %s", gantry_last_error()->reason, gantry_last_error()->message);
    gantry_arena_free(&arena);
    return 0;
}
