#include "support/tally.h"

#include "support/check.h"

static uint32_t first_value(uint32_t item) {
    return 2 * item + 1;
}

tally tally_create(workspace *space) {
    uint32_t values[TALLY_ITEMS];
    for (uint32_t i = 0; i < TALLY_ITEMS; i++) values[i] = first_value(i);
    return (tally){space, .x = workspace_allocate(space, values, sizeof values),
                   .y = workspace_allocate(space, values, sizeof values)};
}

void tally_launch(tally *self, gantry_kernel *kernel, uint32_t count) {
    gantry_queue *queue = self->space->queue;
    gantry_launch_desc launch = TALLY_LAUNCH(self);
    for (uint32_t i = 0; i < count; i++) CHECK(gantry_launch(queue, kernel, &launch));
    self->launches += count;
}

void tally_check(const tally *self, const char *name) {
    uint32_t y[TALLY_ITEMS];
    workspace_copy(self->space, y, self->y, sizeof y);
    for (uint32_t i = 0; i < TALLY_ITEMS; i++)
        if (y[i] != first_value(i) * (1 + self->launches * TALLY_FACTOR))
            FAIL("%s: item %u is wrong after %u launches", name, i, self->launches);
}
