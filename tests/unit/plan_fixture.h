/* Asks the planner about a made-up kernel, with no device. */
#ifndef TESTS_UNIT_PLAN_FIXTURE_H
#define TESTS_UNIT_PLAN_FIXTURE_H

#include <string.h>

#include "base/numbers.h"
#include "plan/plan.h"
#include "plan/profiles.h"
#include "support/test.h"

#define COOPERATIVE .flags = GANTRY_LAUNCH_COOPERATIVE

/* Each lives to the end of the enclosing block. */
#define KERNEL(...) (&(gantry_kernel_facts){.name = "k", __VA_ARGS__})
#define NATIVE_KERNEL KERNEL(.kind = GANTRY_KERNEL_NATIVE)
#define LAUNCH(...) (&(gantry_launch_desc)GANTRY_LAUNCH(__VA_ARGS__))

static inline const gantry_limits *profile(const char *name) {
    for (int i = 0; i < GANTRY_PROFILE_COUNT; i++)
        if (strcmp(gantry_profiles[i].name, name) == 0) return &gantry_profiles[i].limits;
    FAIL("no profile '%s'", name);
}

static inline gantry_plan_context context_of(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    return (gantry_plan_context){.limits = limits, .facts = facts, .compute_units = limits->compute_units};
}

static inline gantry_status try_launch(gantry_plan_context context, const gantry_launch_desc *launch) {
    gantry_launch_plan plan;
    return gantry_plan_make(&context, launch, GANTRY_GOAL_LAUNCH, &plan);
}

static inline gantry_plan residency_of(gantry_plan_context context, const gantry_launch_desc *launch) {
    gantry_launch_plan plan;
    EXPECT_OK(gantry_plan_make(&context, launch, GANTRY_GOAL_RESIDENCY, &plan));
    return plan.shape;
}

/* A driver that always gives `answer`. */
typedef struct fake_driver {
    gantry_probe_answer answer;
    gantry_probe question; /* the last */
    uint32_t question_count;
} fake_driver;

static inline gantry_status fake_probe(void *prober, const gantry_probe *probe, gantry_probe_answer *answer) {
    fake_driver *driver = prober;
    driver->question = *probe;
    driver->question_count++;
    *answer = driver->answer;
    return GANTRY_OK;
}

static inline gantry_plan_context with_driver(gantry_plan_context context, fake_driver *driver) {
    context.probe = fake_probe;
    context.prober = driver;
    return context;
}

#endif
