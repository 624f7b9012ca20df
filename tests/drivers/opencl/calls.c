/* What only a test driver can show: unusable devices, the calls that are made, and each of them failing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "driver/test_driver.h"
#include "session.h"

#define COARSE "opencl:0"
#define USM "opencl:1"
#define FINE "opencl:2"

static size_t allocations;

#define COUNT_CALLS(name, parameters, arguments) \
    void *__real_##name parameters;              \
    void *__wrap_##name parameters;              \
    void *__wrap_##name parameters {             \
        allocations++;                           \
        return __real_##name arguments;          \
    }
/* NOLINTBEGIN(bugprone-reserved-identifier) */
COUNT_CALLS(malloc, (size_t size), (size))
COUNT_CALLS(calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(realloc, (void *pointer, size_t size), (pointer, size))
/* NOLINTEND(bugprone-reserved-identifier) */

static session begin(const char *device) {
    session own;
    EXPECT_OK(session_open(&own, device, CONFORMANCE_KERNELS "basics.c", "add"));
    return own;
}

static void end(session *own) {
    session_close(own);
    EXPECT_EQUAL(test_opencl.live_objects, 0);
}

static gantry_status add(const session *own, uint32_t amount) {
    return gantry_launch(own->queue, own->kernel, LAUNCH(GANTRY_RANGE(SESSION_WORDS), GANTRY_ARGS(own->words, amount)));
}

TEST(gpus_come_first_and_the_unusable_say_why) {
    static const char *const parts[] = {"coarse (test driver)", "usm (test driver)", "fine (test driver)"};
    static const char *const problems[] = {
        "no pointers (test driver) has neither SVM nor USM", "narrow (test driver) has no 64-bit pointers",
        "limits of mute (test driver): CL_OUT_OF_RESOURCES", "platform 'broken test driver': CL_OUT_OF_RESOURCES"};
    uint32_t count, usable = 0, explained = 0;
    EXPECT_OK(gantry_device_count_entries(&count));
    for (uint32_t i = 0; i < count; i++) {
        gantry_device_entry entry = GANTRY_INIT(gantry_device_entry);
        EXPECT_OK(gantry_device_get_entry(i, &entry));
        if (strncmp(entry.name, "opencl:", strlen("opencl:")) != 0) continue;
        EXPECT_EQUAL(entry.available, usable < 3);
        if (usable < 3) EXPECT_TEXT(entry.description, parts[usable++]);
        for (uint32_t j = 0; j < 4; j++) explained |= (strstr(entry.description, problems[j]) ? 1U : 0U) << j;
    }
    EXPECT_EQUAL(explained, 15);
    gantry_device *device;
    EXPECT_ERROR(gantry_device_open("opencl:3", &device), "unsupported", "test driver");
}

TEST(each_device_offers_the_memory_that_it_can_honour) {
    static const char *const names[] = {COARSE, USM, FINE};
    static const uint32_t flags[] = {0, GANTRY_DEVICE_PINNED_MEMORY,
                                     GANTRY_DEVICE_PINNED_MEMORY | GANTRY_DEVICE_SHARED_MEMORY | GANTRY_DEVICE_ON_CPU};
    for (uint32_t i = 0; i < 3; i++) {
        session own = begin(names[i]);
        EXPECT_EQUAL(own.info.flags, flags[i]);
        for (uint32_t kind = 0; kind <= GANTRY_MEMORY_SHARED; kind++) {
            void *memory;
            gantry_status status = gantry_memory_allocate(own.device, (gantry_memory_kind)kind, 1, &memory);
            EXPECT_EQUAL(status, kind <= i ? GANTRY_OK : GANTRY_ERROR_UNSUPPORTED);
            EXPECT_EQUAL((uintptr_t)memory % 256, 0);
            EXPECT_OK(gantry_memory_free(own.device, memory));
        }
        void *memory;
        EXPECT_ERROR(gantry_memory_allocate(own.device, GANTRY_MEMORY_DEVICE, 1 << 25, &memory), "out_of_memory",
                     "16777216 at a time");
        end(&own);
    }
}

/* What Clang, which the drivers build on, says and makes of the text that the device is given for a kernel with this
 * body. Lasts until the next call. */
static const char *lower(const char *device, const char *target, const char *body) {
    static gantry_buffer output;
    char clang[PATH_MAX], text[1024];
    if (!gantry_process_find("clang", clang)) test_skip("Clang is not installed");
    snprintf(text, sizeof text,
             "#include <gantry/kernel.h>\n"
             "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL uint32_t *p) { %s }\n",
             body);
    gantry_device *opened;
    gantry_program *program;
    gantry_program_options options = {.struct_size = sizeof options, .flags = GANTRY_PROGRAM_NO_CACHE};
    EXPECT_OK(gantry_device_open(device, &opened));
    EXPECT_OK(gantry_program_create(opened, "k.c", text, strlen(text), &options, &program));
    gantry_program_release(program);
    gantry_device_release(opened);

    const char *path = test_write_file("k.cl", test_opencl_source), *log = test_write_file("k.ll", "");
    gantry_process_outcome outcome;
    EXPECT_OK(
        gantry_process_run((const char *[]){clang, "-target", target, "-nogpulib", strtok(test_opencl_options, " "),
                                            "-O2", "-S", "-emit-llvm", "-o", "-", path, NULL},
                           log, &outcome));
    gantry_buffer_free(&output);
    EXPECT_OK(gantry_file_read(log, 1 << 24, &output));
    return gantry_buffer_text(&output);
}

#define AMD "amdgcn-amd-amdhsa"

TEST(on_amds_gpus_loads_and_stores_order_the_whole_device) {
    const char *code = lower(COARSE, AMD, "gantry_atomic_store_u32(p, gantry_atomic_load_u32(p + 1));");
    EXPECT_CONTAINS(code, "fence syncscope(\"agent\") acq_rel");
    EXPECT(strstr(code, "load atomic") && strstr(code, "store atomic") && !strstr(code, "mem_fence"));
}

TEST(on_other_gpus_they_do_too_or_are_refused) {
    static const char body[] = "gantry_atomic_store_u32(p, gantry_atomic_load_u32(p + 1));";
    const char *code = lower(USM, "spir64", body);
    EXPECT(strstr(code, "atomic_work_item_fence") && strstr(code, "atomic_load_explicit") &&
           !strstr(code, "mem_fence"));
    EXPECT_CONTAINS(lower(COARSE, "spir64", body), "orders memory only within a group");
    EXPECT_CONTAINS(lower(COARSE, "spir64", "gantry_atomic_add_u32(p, 1);"), "define ");
    EXPECT_CONTAINS(lower(FINE, "spir64", body), "define ");
}

TEST(on_amds_gpus_atomics_are_those_that_cross_pcie) {
    const char *code = lower(COARSE, AMD,
                             "gantry_atomic_and_u32(p, 1); gantry_atomic_or_u32(p, 2); gantry_atomic_xor_u32(p, 3);"
                             "gantry_atomic_min_u32(p, 4); gantry_atomic_max_u32(p, 5); gantry_atomic_sub_u32(p, 6);");
    static const char *const dropped[] = {"atomic_and", "atomic_or",  "atomic_xor",
                                          "atomic_min", "atomic_max", "atomic_sub"};
    EXPECT(strstr(code, "atomic_cmpxchg") && strstr(code, "atomic_add"));
    for (size_t i = 0; i < sizeof dropped / sizeof *dropped; i++)
        if (strstr(code, dropped[i])) FAIL("the kernel has %s", dropped[i]);
}

TEST(guards_work_on_coarse_memory_and_refuse_the_hosts) {
    uint32_t word, *host = &word;
    setenv("GANTRY_CHECK", "guards", 1);
    session own = begin(COARSE);
    unsetenv("GANTRY_CHECK");
    const gantry_launch_desc *stray = LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(host, 1U));
    EXPECT_OK(add(&own, 1));
    EXPECT_ERROR(gantry_launch(own.queue, own.kernel, stray), "unreachable_pointer", "argument 0");
    EXPECT_OK(gantry_queue_wait(own.queue));
    end(&own);
}

TEST(usm_kernels_may_follow_any_pointer) {
    int calls = test_opencl.usm_calls;
    session own = begin(USM);
    uint32_t word = 7;
    EXPECT_OK(gantry_queue_fill(own.queue, own.words, &(uint32_t){9}, 4, sizeof(uint32_t) * SESSION_WORDS));
    EXPECT_OK(gantry_queue_copy(own.queue, &word, own.words + SESSION_WORDS - 1, sizeof word));
    EXPECT_OK(add(&own, 1));
    EXPECT(word == 9 && test_opencl.usm_calls > calls);
    EXPECT_EQUAL(test_opencl.indirect_kinds, 3);
    end(&own);
}

static session begin_with(const char *parameter, const char *body) {
    char text[200];
    snprintf(text, sizeof text, "#include <gantry/kernel.h>\nGANTRY_KERNEL void k(gantry_item item, %s) {%s}\n",
             parameter, body);
    session own;
    EXPECT_OK(session_open(&own, COARSE, test_write_file("k.c", text), "k"));
    return own;
}

static bool launch_lists(const session *own, uint64_t word) {
    int lists = test_opencl.lists_set;
    gantry_arg arg = {&word, sizeof word, GANTRY_TYPE_UNKNOWN};
    EXPECT_OK(gantry_launch(own->queue, own->kernel, LAUNCH(GANTRY_RANGE(1), .args = &arg, .arg_count = 1)));
    return test_opencl.lists_set != lists;
}

/* One allocation is the device's own. The driver aborts if a freed pointer is, or if a free doesn't wait. */
TEST(svm_kernels_are_told_of_every_live_allocation) {
    session own = begin_with("uint64_t number", "*(int *)number = 1;"), other = begin(COARSE);
    EXPECT(launch_lists(&own, (uintptr_t)other.words));
    EXPECT_EQUAL(test_opencl.listed_pointers, 3);
    EXPECT(!launch_lists(&own, 1));
    session_close(&other);
    EXPECT(launch_lists(&own, 1));
    EXPECT_EQUAL(test_opencl.listed_pointers, 2);
    end(&own);
}

TEST(svm_kernels_that_can_find_no_pointer_are_told_of_none) {
    static const char *const bodies[] = {"++*data;", "data[*data] = 1;", "*(int *)*data = 1;", "**(int **)data = 1;"};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        session own = begin_with("GANTRY_GLOBAL uint64_t *data", bodies[i]);
        EXPECT_EQUAL(launch_lists(&own, (uintptr_t)own.words), i >= 2);
        end(&own);
    }
}

TEST(a_repeated_launch_sets_only_pointers_and_what_changed) {
    session own = begin(COARSE);
    EXPECT_OK(add(&own, 1));
    test_opencl_state before = test_opencl;
    size_t allocated = allocations;
    EXPECT_OK(add(&own, 1));
    EXPECT_EQUAL(test_opencl.values_set, before.values_set);
    EXPECT_EQUAL(test_opencl.pointers_set, before.pointers_set + 1);
    EXPECT_OK(add(&own, 2));
    EXPECT_EQUAL(test_opencl.values_set, before.values_set + 1);
    EXPECT_EQUAL(allocations, allocated);

    /* The pointer is set, and then the new value fails. */
    test_opencl.calls_until_failure = 1;
    EXPECT_ERROR(add(&own, 3), "out_of_memory", "argument 1");
    int values = test_opencl.values_set;
    EXPECT_OK(add(&own, 3));
    EXPECT_EQUAL(test_opencl.values_set, values + 2);
    end(&own);
}

TEST(a_range_past_32_bits_goes_in_passes) {
    session own = begin(COARSE);
    int launches = test_opencl.launches;
    EXPECT_OK(gantry_launch(own.queue, own.kernel,
                            LAUNCH(GANTRY_RANGE(UINT64_C(5) << 32), .group_size = {128}, GANTRY_ARGS(own.words, 1U))));
    EXPECT(test_opencl.launches - launches >= 3);
    EXPECT_EQUAL(test_opencl.group_size, 128);
    EXPECT(test_opencl.global_size > 0);
    end(&own);
}

TEST(refusals_and_faults) {
    session own = begin(COARSE);
    uint32_t on_host, *foreign = &on_host;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(foreign, 1U));
    EXPECT_ERROR(gantry_launch(own.queue, own.kernel, &launch), "argument_mismatch", "argument 0 of kernel 'add'");
    launch.flags = GANTRY_LAUNCH_COOPERATIVE;
    EXPECT_ERROR(gantry_launch(own.queue, own.kernel, &launch), "unsupported", "cooperative");
    test_opencl.finish_result = CL_OUT_OF_RESOURCES;
    gantry_status status = gantry_queue_wait(own.queue);
    test_opencl.finish_result = CL_SUCCESS;
    EXPECT_ERROR(status, "kernel_fault", "CL_OUT_OF_RESOURCES");
    end(&own);
}

static gantry_status use_everything(session *own, const char *device) {
    GANTRY_TRY(session_open(own, device, CONFORMANCE_KERNELS "basics.c", "add"));
    GANTRY_TRY(add(own, 1));
    gantry_event *event;
    GANTRY_TRY(gantry_queue_record_event(own->queue, &event));
    gantry_event_release(event);
    return GANTRY_OK;
}

/* Each round has an empty cache, so that it compiles. */
TEST(any_call_may_fail_and_nothing_leaks) {
    for (int usm = 0; usm < 2; usm++) {
        int failures = 0;
        for (bool failed = true; failed; failures += failed) {
            char cache[4200];
            snprintf(cache, sizeof cache, "%s/%d-%d", test_directory(), usm, failures);
            EXPECT(setenv("GANTRY_CACHE_DIR", cache, 1) == 0);
            session own;
            test_opencl.calls_until_failure = failures;
            gantry_status status = use_everything(&own, usm ? USM : COARSE);
            failed = test_opencl.calls_until_failure < 0;
            test_opencl.calls_until_failure = -1;
            EXPECT_EQUAL(status, failed ? GANTRY_ERROR_MEMORY : GANTRY_OK);
            end(&own);
        }
        EXPECT(failures > 20);
    }
}

static session left_open;

static void close_late(void) {
    test_opencl.has_exited = true;
    session_close(&left_open);
}

/* A handler that is registered before the drivers start runs after their destructors. */
__attribute__((constructor)) static void register_late_close(void) {
    atexit(close_late);
}

/* It is the last test, and the driver aborts the process at exit if it fails. */
TEST(releases_after_the_driver_has_gone_leave_it_alone) {
    left_open = begin(COARSE);
    EXPECT_OK(add(&left_open, 1));
}
