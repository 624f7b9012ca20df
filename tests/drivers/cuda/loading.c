/* Drivers that are absent, old, broken or short of a symbol. */
#include <string.h>

#include "support/fixture.h"
#include "toolchain/compiler.h"

static void begin(void) {
    static bool used;
    if (used) test_skip("needs a process of its own; name it as an argument");
    used = true;
    fixture_reset();
}

/* The list says why, so does opening it, and the CPU takes its place. */
static void expect_cuda_absent(const char *why) {
    gantry_device_entry entry = GANTRY_INIT(gantry_device_entry);
    EXPECT_OK(gantry_device_get_entry(0, &entry));
    EXPECT_TEXT(entry.name, "cuda");
    EXPECT(!entry.available);
    EXPECT_CONTAINS(entry.description, why);

    uint32_t count;
    bool cpu_is_listed = false;
    EXPECT_OK(gantry_device_count_entries(&count));
    for (uint32_t i = 1; i < count; i++) {
        EXPECT_OK(gantry_device_get_entry(i, &entry));
        cpu_is_listed |= entry.available && strcmp(entry.name, "cpu") == 0;
    }
    EXPECT(cpu_is_listed);

    gantry_device *device;
    EXPECT_ERROR(gantry_device_open("cuda:0", &device), "device_not_found", why);
    EXPECT_OK(gantry_device_open(NULL, &device));
    gantry_device_release(device);
    EXPECT_TEXT(test_driver_audit(), "");
}

TEST(absent_driver) {
    begin();
    seams.absent = "libcuda.so";
    expect_cuda_absent("NVIDIA's driver is not installed");
    EXPECT_EQUAL(test_driver.call_count, 0);
}

TEST(old_driver) {
    begin();
    test_driver.version = 11080;
    seams.absent = "cuStreamGetCaptureInfo";
    expect_cuda_absent("is for CUDA 11.8, and Gantry needs 12.0 or later");
    EXPECT_EQUAL(count_calls("cuInit"), 0);
}

TEST(driver_without_a_required_symbol) {
    begin();
    seams.absent = "cuLaunchKernelEx";
    expect_cuda_absent("lacks cuLaunchKernelEx");
}

TEST(driver_that_does_not_start) {
    begin();
    inject("cuInit", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    expect_cuda_absent("doesn't start: the test driver refused (TEST_ERROR_803)");
    EXPECT_EQUAL(count_calls("cuInit"), 1);
}

TEST(driver_without_a_gpu) {
    begin();
    test_driver.device_count = 0;
    expect_cuda_absent("finds no GPU");
}

TEST(first_driver_of_cuda_12) {
    begin();
    test_driver.version = 12000;
    seams.absent = "Green";
    fixture_open();
    EXPECT_TEXT(fixture.info.driver, "CUDA 12.0");
    EXPECT_EQUAL(fixture.info.max_argument_bytes, 4096);
    wrap_stream(fixture.stream);
    gantry_queue *queue;
    EXPECT_ERROR(gantry_queue_wrap(fixture.device, create_foreign_stream(0, 0), &queue), "wrong_device");
    fixture_close();
    EXPECT_TEXT(test_driver_audit(), "");
}

/* The driver refuses the PTX of any later major version, so source runs only because it becomes a cubin. */
TEST(nvrtc_newer_than_the_driver) {
    static const char ptx[] = ".version 9.0\n.target sm_80\n.address_size 64\n.visible .entry empty() { ret; }\n";
    begin();
    test_driver.version = 12000;
    fixture_open();
    void *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(data), .flags = GANTRY_LAUNCH_COOPERATIVE);
    launch_as_planned(fixture.queue, portable_kernel("meet"), &launch);
    gantry_program *program;
    EXPECT_ERROR(gantry_program_create(fixture.device, "new.ptx", ptx, sizeof ptx - 1, NULL, &program), "unsupported",
                 "PTX 9.0", "CUDA 12.0");
    fixture_close();
    EXPECT_TEXT(test_driver_audit(), "");
}

TEST(driver_without_the_cluster_query) {
    begin();
    seams.absent = "cuOccupancyMaxActiveClusters";
    fixture_open();
    EXPECT_EQUAL(fixture.info.max_cluster_groups, 0);
    gantry_kernel *kernel = native_kernel("plain");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(4), GANTRY_ARGS((void *)NULL), .group_size = {32});
    launch_as_planned(fixture.queue, kernel, &launch);
    launch.cluster_size[0] = 2;
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "unsupported", "cluster");
    fixture_close();
    EXPECT_TEXT(test_driver_audit(), "");
}

static void expect_replays_without(const char *symbol, unsigned graph_launches) {
    begin();
    seams.absent = symbol;
    fixture_open();
    gantry_graph *graph = create_graph(fixture.queue);
    gantry_kernel *store = portable_kernel("store");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(4), GANTRY_ARGS(1u, (void *)NULL));
    for (int i = 0; i < 2; i++) EXPECT_OK(gantry_graph_add_launch(graph, store, &launch, NULL));
    EXPECT_OK(gantry_graph_replay(fixture.queue, graph));
    EXPECT_EQUAL(test_driver.launch_count, 2);
    EXPECT_EQUAL(count_calls("cuGraphLaunch"), graph_launches);
    fixture_close();
    EXPECT_TEXT(test_driver_audit(), "");
}

TEST(driver_without_graph_updates) {
    expect_replays_without("cuGraphExecKernelNodeSetParams", 0);
}

TEST(driver_without_kernel_nodes) {
    expect_replays_without("cuGraphAddKernelNode", 0);
}

TEST(driver_without_programmatic_edges) {
    expect_replays_without("cuGraphAddDependencies", 1);
}

/* A driver that NVRTC started would be unusable after a fork, with nothing to tell Gantry so. */
TEST(compiling_without_a_device_leaves_the_driver_unstarted) {
    static const char text[] = "__global__ void empty() {}", *const none[] = {NULL};
    begin();
    gantry_source source = {"empty.cu", text, strlen(text), none, none};
    gantry_compile_request request = {&source, GANTRY_FORMAT_CUDA, .options = none, .headers = ""};
    gantry_artifact compiled = {0};
    EXPECT_OK(gantry_cuda_compiler.compile(&request, &compiled));
    EXPECT(compiled.parts[GANTRY_PART_CODE].size > 0);
    gantry_artifact_free(&compiled);
    EXPECT_EQUAL(count_calls("cuInit"), 0);
}
