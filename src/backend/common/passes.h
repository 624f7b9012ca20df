/* Stepping through a plan's passes, each of which is one launch of the hardware's:
 *
 *     gantry_pass pass;
 *     gantry_pass_begin(&pass, facts, plan, grid_state);
 *     do result = launch(&pass); while (!result && gantry_pass_next(&pass, plan)); */
#ifndef GANTRY_BACKEND_COMMON_PASSES_H
#define GANTRY_BACKEND_COMMON_PASSES_H

#include "plan/plan.h"

typedef struct gantry_pass {
    uint64_t number, groups[3];
    gantry_launch_header header; /* a native kernel takes none, and only `first_group` is set for it */
} gantry_pass;

static inline void gantry_pass_begin(gantry_pass *pass, const gantry_kernel_facts *facts,
                                     const gantry_launch_plan *plan, const void *grid_state) {
    if (facts->kind != GANTRY_KERNEL_NATIVE) pass->header = plan->header;
    pass->header.grid_state = (uintptr_t)grid_state;
    pass->number = 0;
    gantry_plan_get_pass(plan, 0, pass->groups, &pass->header.first_group);
}

static inline bool gantry_pass_next(gantry_pass *pass, const gantry_launch_plan *plan) {
    if (++pass->number == plan->shape.passes) return false;
    gantry_plan_get_pass(plan, pass->number, pass->groups, &pass->header.first_group);
    return true;
}

/* For a driver that takes pointers to the values: gives a list that serves every pass. `room` is for `count` + 1, and
 * may be on the stack, since the planner has bounded the arguments' size, and so their number. */
static inline void **gantry_pass_list_arguments(gantry_pass *pass, const gantry_kernel_facts *facts,
                                                const gantry_arg *args, uint32_t count, void **room) {
    room[0] = &pass->header;
    for (uint32_t i = 0; i < count; i++) room[i + 1] = (void *)args[i].value;
    return room + (facts->kind == GANTRY_KERNEL_NATIVE);
}

#endif
