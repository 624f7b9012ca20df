/* Expectations about residency, for the exchange kernels of kernels/cooperative.c and their twins in native languages.
 * Each supplies the launch's arguments and the cooperative property itself, and waits for it. */
#ifndef TESTS_CONFORMANCE_HARNESS_RESIDENCY_H
#define TESTS_CONFORMANCE_HARNESS_RESIDENCY_H

#include "harness/check.h"

/* Every item of the launch passes the grid barriers and sees what the others wrote. */
#define EXPECT_EXCHANGE(kernel, ...) check_exchange(kernel, LAUNCH(__VA_ARGS__))
void check_exchange(gantry_kernel *kernel, const gantry_launch_desc *launch);

/* For a launch with no extent: the reported maximum of groups exchange, and one group or cluster more is refused.
 * Returns that maximum. */
#define EXPECT_EXACT_RESIDENCY(kernel, ...) check_exact_residency(kernel, LAUNCH(__VA_ARGS__))
uint32_t check_exact_residency(gantry_kernel *kernel, const gantry_launch_desc *launch);

#endif
