/* What Intel's real compiler makes of the repository's kernels, and whether its real driver accepts their launches.
 * With no GPU behind it nothing completes, so nothing that was used can be released. */
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "support/fixture.h"

enum { MAX_PARAMETERS = 64 };

static void expect_launches(gantry_kernel *kernel, void *const *memory) {
    static const char zeros[4096];
    gantry_kernel_info info = GANTRY_INIT(gantry_kernel_info);
    gantry_parameter_info parameter = GANTRY_INIT(gantry_parameter_info);
    gantry_arg args[MAX_PARAMETERS];
    uint64_t bytes = 0;
    EXPECT_OK(gantry_kernel_get_info(kernel, &info));
    EXPECT(info.parameter_count <= MAX_PARAMETERS);
    for (uint32_t i = 0; i < info.parameter_count; i++, bytes += parameter.size) {
        EXPECT_OK(gantry_kernel_get_parameter(kernel, i, &parameter));
        args[i] = (gantry_arg){parameter.type == GANTRY_TYPE_POINTER ? (const void *)memory : zeros, parameter.size, 0};
    }
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(2), .args = args, .arg_count = info.parameter_count,
                                              .scratch_bytes = info.uses_scratch == GANTRY_FACT_YES ? 4096 : 0);
    if (info.uses_grid_barrier == GANTRY_FACT_YES) launch.flags = GANTRY_LAUNCH_COOPERATIVE;
    if (bytes > fixture.info.max_argument_bytes)
        EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "arguments_too_large");
    else
        EXPECT_OK(gantry_launch(fixture.queue, kernel, &launch));
}

/* A few of the kernels are meant to run short of registers, or to choose a pointer's kind of memory as they run. */
static bool is_meant(const char *line) {
    static const char *const notes[] = {"spilled", "generic address space operations", "GenericControlFlowLog"};
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++)
        if (memmem(line, strcspn(line, "\n"), notes[i], strlen(notes[i]))) return true;
    return false;
}

static void expect_builds_and_launches(const char *path, void *memory) {
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    gantry_program *program;
    EXPECT_OK(gantry_program_load(fixture.device, path, NULL, &program));
    EXPECT_OK(gantry_program_get_info(program, &info));
    for (const char *line = info.log; *(line += strspn(line, "\n")); line += strcspn(line, "\n"))
        if (!is_meant(line)) FAIL("%s", line);
    EXPECT(info.kernel_count > 0);
    for (uint32_t i = 0; i < info.kernel_count; i++) {
        const char *name;
        gantry_kernel *kernel;
        EXPECT_OK(gantry_program_get_kernel_name(program, i, &name));
        EXPECT_OK(gantry_program_get_kernel(program, name, &kernel));
        expect_launches(kernel, &memory);
    }
}

TEST(every_portable_kernel_in_the_repository) {
    fixture_open();
    void *memory = allocate_memory(GANTRY_MEMORY_DEVICE, 1 << 20);
    glob_t found;
    EXPECT(glob(TEST_SOURCE_DIR "/{examples,bench,selftest,tests/*}/kernels/*.c", GLOB_BRACE, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        puts(found.gl_pathv[i]);
        expect_builds_and_launches(found.gl_pathv[i], memory);
    }
    globfree(&found);
}

TEST(a_released_bundle) {
    fixture_open();
    expect_builds_and_launches(TEST_SOURCE_DIR "/tests/bundles/released/1.gantry",
                               allocate_memory(GANTRY_MEMORY_DEVICE, 1 << 20));
}

TEST(variables) {
    static const char source[] = "global int counter = 5; constant float table[4] = {1, 2, 3, 4};\n"
                                 "kernel void k(global float *out) { *out = table[get_global_id(0)] + counter++; }";
    fixture_open();
    gantry_program_options options = {sizeof options, .compiler_options = (const char *[]){"-cl-std=CL2.0", NULL}};
    gantry_variable_info info = GANTRY_INIT(gantry_variable_info);
    gantry_program *program;
    void *data = allocate_memory(GANTRY_MEMORY_DEVICE, 16);
    EXPECT_OK(gantry_program_create(fixture.device, "k.cl", source, strlen(source), &options, &program));
    EXPECT_OK(gantry_program_find_variable(program, "table", &info));
    EXPECT(info.bytes == 16 && info.flags == (GANTRY_VARIABLE_CONSTANT | GANTRY_VARIABLE_FIXED));
    EXPECT_OK(gantry_queue_write_variable(fixture.queue, program, "counter", 0, data, 4));
    EXPECT_OK(gantry_queue_read_variable(fixture.queue, program, "table", 0, data, 16));
    EXPECT_ERROR(gantry_queue_write_variable(fixture.queue, program, "table", 0, data, 16), "invalid_argument");
}

TEST(every_kind_of_command) {
    static char on_host[64];
    gantry_event *event;
    fixture_open();
    gantry_queue *other = create_queue();
    for (gantry_memory_kind kind = GANTRY_MEMORY_DEVICE; kind <= GANTRY_MEMORY_SHARED; kind++) {
        void *data = allocate_memory(kind, 64);
        for (uint32_t size = 1; size <= 16; size *= 2) EXPECT_OK(gantry_queue_fill(other, data, on_host, size, 64));
    }
    float *data = allocate_memory(GANTRY_MEMORY_PINNED, 4096), *none = NULL;
    EXPECT_OK(gantry_queue_copy(other, on_host, data, 64));
    EXPECT_OK(gantry_queue_record_event(other, &event));
    EXPECT_OK(gantry_queue_follow_event(fixture.queue, event));

    gantry_kernel *kernel = native_kernel("with_static");
    gantry_launch_desc most =
        GANTRY_LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(data), COOPERATIVE, .scratch_bytes = 127 << 10);
    EXPECT_OK(gantry_launch(fixture.queue, kernel, &most));
    EXPECT_OK(gantry_launch(other, kernel, &most));
    EXPECT_OK(gantry_launch(other, kernel,
                            LAUNCH(GANTRY_RANGE(65537), GANTRY_ARGS(none), .offset = {9}, .scratch_bytes = 4)));
}
