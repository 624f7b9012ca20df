/* One vendor's unusable library never hides another's devices. Each back end's own tests have drivers that fail later.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/numbers.h"
#include "cli/support/spawn.h"

#define OPENCL_DEVICE "opencl:0  coarse (test driver)"
#define CPU_DEVICE "\ncpu:h100  "

static const struct vendor {
    const char *backend, *library, *survivor;
} vendors[] = {{"cuda", "libcuda.so.1", OPENCL_DEVICE},
               {"level-zero", "libze_loader.so.1", OPENCL_DEVICE},
               {"opencl", "libOpenCL.so.1", CPU_DEVICE}};

static void expect_only_its_own_absence(const struct vendor *vendor, const char *cause) {
    char absence[64];
    snprintf(absence, sizeof absence, "\n%s  unavailable: ", vendor->backend);
    setenv("LD_LIBRARY_PATH", test_directory(), 1);
    EXPECT_PRINTS("devices", vendor->survivor, CPU_DEVICE, absence, cause);
    EXPECT_FAILS(formatted("plan --registers 32 --device %s:0", vendor->backend), "device_not_found", cause);
    EXPECT_RUNS("plan --registers 32 --group-size 64");
    EXPECT(unlink(path_of(vendor->library)) == 0);
}

TEST(a_library_that_is_damaged) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(vendors); i++) {
        test_write_file(vendors[i].library, "cut short");
        expect_only_its_own_absence(&vendors[i], "file too short");
    }
}

TEST(a_library_that_is_too_old) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(vendors); i++) {
        EXPECT(symlink(HOLLOW_DRIVER, path_of(vendors[i].library)) == 0);
        expect_only_its_own_absence(&vendors[i], " lacks ");
    }
}

/* HIP's runtime is opened only where AMD's kernel driver runs, unless the process has it already. */
TEST(a_hip_runtime_that_is_too_old) {
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 1);
    setenv("LD_PRELOAD", HOLLOW_DRIVER, 1);
    EXPECT_PRINTS("devices", OPENCL_DEVICE, CPU_DEVICE, "\nhip  unavailable: libamdhip64 lacks ");
    unsetenv("LD_PRELOAD");
}
