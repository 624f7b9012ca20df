/* The CPU device, while the system fails under it. */
#include <errno.h>

#include "faults/support/sweep.h"

TEST(any_call_may_fail_with_the_cache_warm) {
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "c", .tunes = true});
}

TEST(any_call_may_fail_under_guards) {
    sweep_run(&(sweep){"cpu:h100", GANTRY_CHECK_GUARDS, "c", .plan.way = FAIL_ONCE});
}

TEST(any_call_may_fail_under_full) {
    sweep_run(&(sweep){"cpu:h100", GANTRY_CHECK_FULL, "c", .plan.way = FAIL_ONCE});
}

TEST(any_call_may_fail_in_compiling_c) {
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "c", .compiles = true, .plan.first = "mkdtemp"});
}

TEST(any_call_may_fail_for_cached_cuda_source) {
    test_require_cxx();
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "cu", .plan.way = FAIL_ONCE});
}

TEST(any_allocation_may_fail_in_compiling_cuda_source) {
    test_require_cxx();
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "cu", .compiles = true, .plan = {FAIL_ONCE, ENOMEM, "mkdtemp"}});
}

TEST(memory_may_run_out_at_any_call) {
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "c", .plan = {FAIL_FROM_THEN_ON, .only = ENOMEM}});
}

TEST(the_disk_may_fill_at_any_write) {
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "c", .compiles = true, .tunes = true,
                       .plan = {FAIL_FROM_THEN_ON, .only = ENOSPC}});
}

TEST(a_process_may_be_killed_at_any_write) {
    sweep_run(&(sweep){"cpu", GANTRY_CHECK_OFF, "c", .compiles = true, .tunes = true,
                       .plan = {KILL_PROCESS, .only = ENOSPC}});
}
