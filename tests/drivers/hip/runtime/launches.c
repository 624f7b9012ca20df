#include <stdlib.h>
#include <string.h>

#include "../support/fixture.h"
#include "model/launch_header.h"
#include "toolchain/build.h"

#define PORTABLE(name) fixture_kernel(KERNELS "portable.c", name, NULL)
#define NATIVE(name) fixture_kernel(KERNELS "native.hip", name, NULL)
#define ARGUMENT(launch, type, offset) (*(const type *)((launch)->arguments + (offset)))
#define HEADER(launch) ARGUMENT(launch, gantry_launch_header, 0)

DRIVER_TEST(a_portable_kernel_gets_its_header_and_arguments) {
    fixture_open();
    const test_launch *got = fixture_launch(
        PORTABLE("scale"), LAUNCH(GANTRY_RANGE(1000, 30), GANTRY_ARGS((char)7, 2.5, fixture.data), .offset = {5, 6}));
    EXPECT_CONTAINS(got->symbol, "_scale");
    EXPECT(HEADER(got).size[0] == 1000 && HEADER(got).size[1] == 30 && HEADER(got).offset[1] == 6);
    EXPECT_EQUAL(ARGUMENT(got, char, sizeof HEADER(got)), 7);
    EXPECT(ARGUMENT(got, double, sizeof HEADER(got) + 8) == 2.5);
    EXPECT_EQUAL(ARGUMENT(got, uintptr_t, sizeof HEADER(got) + 16), fixture.data);
    EXPECT(!got->cooperative);
}

DRIVER_TEST(a_released_bundles_kernel_launches) {
    fixture_open();
    gantry_kernel *total = fixture_kernel(TEST_SOURCE_DIR "/tests/bundles/released/1.gantry", "total", NULL);
    const test_launch *got = fixture_launch(total, LAUNCH(GANTRY_GROUPS(3), GANTRY_ARGS(fixture.data),
                                                          .scratch_bytes = 1024, .flags = GANTRY_LAUNCH_COOPERATIVE));
    EXPECT_TEXT(got->symbol, "gantry_direct_total");
    EXPECT(got->cooperative && HEADER(got).group_count[0] == 3);
}

DRIVER_TEST(a_native_kernel_gets_its_grid_scratch_and_arguments) {
    struct {
        char tag;
        double weight;
    } pair = {1, 4.5};
    fixture_open();
    gantry_kernel *kernel = NATIVE("staged");
    gantry_arg args[] = {{&pair.tag, 1, 0}, {&pair, sizeof pair, 0}, {&fixture.data, 8, 0}, {&fixture.data, 8, 0}};
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_GROUPS(5, 6, 7), .group_size = {8, 4, 2}, .args = args, .arg_count = 4);
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "missing_scratch");
    launch.scratch_bytes = 65536 - 1023;
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "scratch_too_large", "64512");
    launch.scratch_bytes = 64512;
    const test_launch *got = fixture_launch(kernel, &launch);
    EXPECT(memcmp(got->grid, (unsigned[]){5, 6, 7}, sizeof got->grid) == 0);
    EXPECT(memcmp(got->block, (unsigned[]){8, 4, 2}, sizeof got->block) == 0);
    EXPECT_EQUAL(got->scratch_bytes, 64512);
    EXPECT(ARGUMENT(got, double, 16) == 4.5);
    EXPECT_EQUAL(ARGUMENT(got, uintptr_t, 32), fixture.data);
    launch.group_size[2] = 9;
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "group_too_large", "256");
}

DRIVER_TEST(a_template_is_instantiated_by_its_name) {
    fixture_open();
    const test_launch *got =
        fixture_launch(NATIVE("blas::scale<float>"), LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(2.0F, fixture.data)));
    EXPECT_TEXT(got->symbol, "_ZN4blas5scaleIfEEvT_PS1_");
}

DRIVER_TEST(the_runtime_gets_only_the_devices_part_of_a_bundle) {
    static const char text[] = "__global__ void empty() {}", id[] = "hipv4-amdgcn-amd-amdhsa--gfx942:xnack-";
    static const char *const none[] = {NULL};
    gantry_compile_request request = {.source = &(gantry_source){"k.hip", text, strlen(text), none, none},
                                      .format = GANTRY_FORMAT_HIP,
                                      .architecture = strstr(id, "gfx"),
                                      .options = none};
    gantry_artifact compiled = {0};
    EXPECT_OK(gantry_build(&gantry_hip_compiler, &request, &compiled));
    const gantry_buffer *code = &compiled.parts[GANTRY_PART_CODE];
    gantry_buffer bundle = {0};
    uint64_t table[] = {1, 56 + strlen(id), code->size, strlen(id)};
    gantry_buffer_append_text(&bundle, "__CLANG_OFFLOAD_BUNDLE__");
    gantry_buffer_append(&bundle, table, sizeof table);
    gantry_buffer_append_text(&bundle, id);
    gantry_buffer_append(&bundle, code->data, code->size);
    gantry_artifact_free(&compiled);

    fixture_open();
    gantry_program *program;
    EXPECT_OK(gantry_program_create(fixture.device, "k.co", bundle.data, bundle.size, NULL, &program));
    gantry_buffer_free(&bundle);
    EXPECT_OK(gantry_program_get_kernel(program, "empty", &fixture.kernels[fixture.kernel_count++]));
    gantry_program_release(program);
    EXPECT_TEXT(fixture_launch(fixture.kernels[0], LAUNCH(GANTRY_GROUPS(1)))->symbol, "_Z5emptyv");
}

DRIVER_TEST(too_many_items_are_split_or_refused) {
    fixture_open();
    uint64_t items = (1ULL << 33) + 1000, groups = 0;
    const test_launch *got = fixture_launch(
        PORTABLE("scale"), LAUNCH(GANTRY_RANGE(items), GANTRY_ARGS((char)7, 2.5, fixture.data), .group_size = {256}));
    for (unsigned pass = 0; pass < test_driver.launch_count; groups += got[pass++].grid[0])
        EXPECT_EQUAL(HEADER(&got[pass]).first_group, groups);
    uint64_t group_items = 256ULL * HEADER(got).items_per_thread;
    EXPECT_EQUAL(groups, (items + group_items - 1) / group_items);

    got = fixture_launch(PORTABLE("scale"), LAUNCH(GANTRY_RANGE(1ULL << 36), GANTRY_ARGS((char)7, 2.5, fixture.data),
                                                   .group_size = {256}));
    EXPECT(test_driver.launch_count > 1);
    EXPECT_EQUAL(HEADER(&got[1]).first_group, UINT32_MAX / 256);

    gantry_kernel *native = NATIVE("plain");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(1 << 24), GANTRY_ARGS(fixture.data), .group_size = {256});
    EXPECT_ERROR(gantry_launch(fixture.queue, native, &launch), "too_many_groups", "16777215");
    EXPECT_ERROR(gantry_launch(fixture.queue, native, LAUNCH(GANTRY_GROUPS(1, 65536), GANTRY_ARGS(fixture.data))),
                 "too_many_groups", "65535");
    fixture_launch(native, LAUNCH(GANTRY_GROUPS((1 << 24) - 1, 65535), GANTRY_ARGS(fixture.data), .group_size = {256}));
}

DRIVER_TEST(each_queue_has_one_zeroed_grid_state) {
    fixture_open();
    gantry_kernel *kernel = PORTABLE("meet");
    const gantry_launch_desc *launch =
        LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(fixture.data), .group_size = {64}, COOPERATIVE);
    const test_launch *got = fixture_launch(kernel, launch);
    const char *state = (const char *)HEADER(got).grid_state;
    size_t bytes = GANTRY_GRID_STATE_FIXED_BYTES + (size_t)got->grid[0] * GANTRY_GRID_STATE_GROUP_BYTES;
    EXPECT(got->cooperative && got->grid[0] == 304 * 32 && test_driver_bytes_at(state) >= bytes);
    for (size_t i = 0; i < bytes; i++) EXPECT_EQUAL(state[i], 0);

    unsigned long allocations = seams.allocations;
    EXPECT_EQUAL(HEADER(fixture_launch(kernel, launch)).grid_state, state);
    EXPECT_EQUAL(seams.allocations, allocations);

    gantry_queue *other;
    EXPECT_OK(gantry_queue_create(fixture.device, &other));
    EXPECT_OK(gantry_launch(other, kernel, launch));
    EXPECT(HEADER(&got[1]).grid_state != HEADER(got).grid_state);
    gantry_queue_release(other);
}

DRIVER_TEST(a_capture_takes_plain_launches_and_is_not_spoiled) {
    fixture_open();
    EXPECT_OK(gantry_queue_get_native(fixture.queue, (void **)&test_driver.capturing));
    fixture_launch(NATIVE("plain"), LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(fixture.data)));
    EXPECT_ERROR(gantry_launch(fixture.queue, PORTABLE("meet"),
                               LAUNCH(GANTRY_GROUPS(2), GANTRY_ARGS(fixture.data), COOPERATIVE)),
                 "unsupported", "captured");
}

static uint64_t state_of_a_sum(gantry_kernel *kernel) {
    return HEADER(fixture_launch(kernel, LAUNCH(GANTRY_RANGE(1 << 20), GANTRY_ARGS(fixture.data)))).grid_state;
}

DRIVER_TEST(each_capture_of_a_sum_has_its_own_grid_state) {
    fixture_open();
    gantry_kernel *kernel = PORTABLE("total");
    uint64_t own = state_of_a_sum(kernel);
    EXPECT_OK(gantry_queue_get_native(fixture.queue, (void **)&test_driver.capturing));
    uint64_t first = state_of_a_sum(kernel);
    EXPECT(own && first && first != own && state_of_a_sum(kernel) == first);
    test_driver.capture_id++;
    uint64_t second = state_of_a_sum(kernel);
    EXPECT(second && second != first && second != own);
    test_driver.capturing = NULL;
    EXPECT_EQUAL(state_of_a_sum(kernel), own);
}

static uint32_t resident(const char *name, const char *option, uint32_t items) {
    uint32_t groups;
    EXPECT_OK(gantry_kernel_max_cooperative_groups(fixture.queue, fixture_kernel(KERNELS "native.hip", name, option),
                                                   LAUNCH(.group_size = {items}, COOPERATIVE), &groups));
    return groups;
}

DRIVER_TEST(residency_is_the_lower_of_the_model_and_the_runtime) {
    fixture_open();
    EXPECT_EQUAL(resident("plain", NULL, 64), 304 * 32);
    EXPECT_EQUAL(resident("scalar_heavy", NULL, 64), 304 * 28);
    EXPECT_EQUAL(resident("vector_heavy", NULL, 64), 304 * 12);
    EXPECT_EQUAL(resident("lonely", NULL, 64), 304 * 8);
    EXPECT_ERROR(gantry_launch(fixture.queue, fixture.kernels[1],
                               LAUNCH(GANTRY_GROUPS(304 * 32), .group_size = {64}, COOPERATIVE)),
                 "too_many_cooperative_groups", "only 8512 fit", "92 scalar registers");
    test_driver.groups_per_unit = 5;
    EXPECT_EQUAL(resident("plain", NULL, 64), 304 * 5);
}

DRIVER_TEST(gfx90a_counts_on_fewer_units_whatever_the_runtime_reports) {
    static const int units[] = {104, 110};
    for (int i = 0; i < 4; i++) {
        test_driver.devices[1] = (test_device){"gfx90a:sramecc+:xnack-", units[i / 2], 64, 2048, 1};
        test_driver.reports_cooperative_units = i % 2;
        fixture_open();
        EXPECT_EQUAL(fixture.info.compute_units, i % 2 ? 96 : units[i / 2]);
        EXPECT_EQUAL(resident("plain", NULL, 64), 96 * 32);
        EXPECT_ERROR(gantry_launch(fixture.queue, fixture.kernels[0],
                                   LAUNCH(GANTRY_GROUPS(96 * 32 + 1), GANTRY_ARGS(fixture.data), .group_size = {64},
                                          COOPERATIVE)),
                     "too_many_cooperative_groups", "only 3072 fit");
        fixture_close();
    }
}

DRIVER_TEST(every_processor_of_a_known_family_cooperates) {
    static const char *const targets[] = {"gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150",
                                          "gfx1151", "gfx1152", "gfx1153", "gfx1200", "gfx1201"};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        test_driver.devices[1] = (test_device){targets[i], 2, 32, 2048, 1};
        fixture_open();
        if (!(fixture.info.flags & GANTRY_DEVICE_COOPERATIVE)) FAIL("%s takes no cooperative launch", targets[i]);
        fixture_close();
    }
}

DRIVER_TEST(a_mask_of_units_rules_cooperation_out) {
    setenv("HSA_CU_MASK", "0-1:0-15", 1);
    fixture_open();
    unsetenv("HSA_CU_MASK");
    EXPECT_ERROR(gantry_launch(fixture.queue, PORTABLE("meet"),
                               LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(fixture.data), COOPERATIVE)),
                 "unsupported", "cooperative");
}

/* 130 registers take 144 of a SIMD's 1,536, so each of the four holds 10 wavefronts of 32, or 5 of 64. */
DRIVER_TEST(residency_counts_work_group_processors) {
    static const test_device counted_in_wholes_or_halves[] = {{"gfx1100", 48, 32, 2048, 1},
                                                              {"gfx1100", 96, 32, 1024, 1}};
    for (int i = 0; i < 2; i++) {
        test_driver.devices[1] = counted_in_wholes_or_halves[i];
        fixture_open();
        EXPECT_EQUAL(fixture.info.compute_units, 48);
        EXPECT_EQUAL(resident("scalar_heavy", NULL, 32), 48 * 64);
        EXPECT_EQUAL(resident("vector_heavy", NULL, 256), 48 * 5);
        EXPECT_EQUAL(resident("vector_heavy", "-mcumode", 256), 48 * 4);
        EXPECT_EQUAL(resident("vector_heavy", "-mwavefrontsize64", 64), 48 * 20);
        fixture_close();
    }
}

DRIVER_TEST(cooperation_needs_known_figures_and_a_willing_device) {
    static const test_device devices[] = {{"gfx1250", 8, 32, 2048, 1}, {"gfx942", 304, 64, 2048, 0}};
    for (int i = 0; i < 2; i++) {
        test_driver.devices[1] = devices[i];
        fixture_open();
        EXPECT(!(fixture.info.flags & GANTRY_DEVICE_COOPERATIVE));
        fixture_close();
    }
    test_driver.devices[1].target = "gfx803";
    fixture_open();
    gantry_kernel *kernel = NATIVE("plain");
    fixture_launch(kernel, LAUNCH(GANTRY_RANGE(4096), GANTRY_ARGS(fixture.data)));
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data), COOPERATIVE)),
                 "unsupported", "cooperative");
}

DRIVER_TEST(code_that_does_not_suit_the_device_is_refused) {
    test_driver.devices[1] = (test_device){"gfx1100", 48, 32, 2048, 1};
    fixture_open();
    const char *option[] = {"--offload-arch=gfx90a", NULL};
    gantry_program_options options = {.struct_size = sizeof options, .compiler_options = option};
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_ERROR(gantry_program_load(fixture.device, KERNELS "native.hip", &options, &program), "unsupported",
                 "is for gfx90a, but hip:1 is gfx1100");
    option[0] = "-mwavefrontsize64";
    EXPECT_OK(gantry_program_load(fixture.device, KERNELS "portable.c", &options, &program));
    EXPECT_ERROR(gantry_program_get_kernel(program, "meet", &kernel), "unsupported", "wavefronts of 32");
    gantry_program_release(program);
}
