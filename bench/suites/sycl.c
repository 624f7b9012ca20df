/* What submitting a SYCL kernel costs the host, through Gantry's adapter and Intel's, on Intel's OpenCL driver for the
 * CPU. A program of its own takes the samples, since it needs DPC++'s libraries and other drivers than this one has. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "suites/suites.h"
#include "support/check.h"
#include "support/report.h"
#include "support/settings.h"

#ifdef BENCH_UR_ADAPTER

enum { ROUNDS = 1000, QUICK_ROUNDS = 3 };

static void read_row(FILE *samples, const char *kind, uint32_t rounds) {
    static double gantry[ROUNDS], intel[ROUNDS];
    for (uint32_t i = 0; i < rounds; i++) {
        char line[128], *rest;
        if (!fgets(line, sizeof line, samples) || strncmp(line, kind, strlen(kind)) != 0)
            FAIL("the SYCL program gave too few samples");
        gantry[i] = strtod(line + strlen(kind), &rest);
        intel[i] = strtod(rest, NULL);
    }
    report_row(
        (row){"submit, host side", "us", summarize(gantry, rounds), kind, "Intel's adapter", summarize(intel, rounds)});
}

void sycl_suite(void) {
    uint32_t rounds = settings.quick ? QUICK_ROUNDS : ROUNDS;
    char *command;
    if (asprintf(&command,
                 "GANTRY_DEVICE=opencl:0 OCL_ICD_VENDORS='%1$s/etc/OpenCL/vendors' "
                 "UR_ADAPTERS_FORCE_LOAD='%2$s,%1$s/lib/libur_adapter_opencl.so.0' '%3$s/submit' %4$u",
                 BENCH_DPCPP_DIR, BENCH_UR_ADAPTER, BENCH_BINARY_DIR, rounds) < 0)
        FAIL("out of memory");
    FILE *samples = popen(command, "r"); /* NOLINT(cert-env33-c): all of it is the build's own */
    free(command);
    if (!samples) FAIL("cannot start the SYCL program");
    report_device(&(gantry_device_info){.name = "opencl:0", .description = "the CPU", .driver = "Intel's"});
    read_row(samples, "in-order", rounds);
    read_row(samples, "out-of-order", rounds);
    if (pclose(samples) != 0) FAIL("the SYCL program's results are wrong");
}

#else

void sycl_suite(void) {
    report_skip("built without DPC++ 2025.3 and its OpenCL driver, or with a sanitizer");
}

#endif
