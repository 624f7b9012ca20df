/* Compiled with every warning as an error, and never run. A macro's warnings show only where it is used. */
#include <gantry.h>

/* This conflicts with the header unless that gives its functions C linkage. */
extern "C" const char *gantry_version(void);

gantry_status use_initializers(gantry_queue *queue, gantry_kernel *kernel, const float *input, int width) {
    gantry_arg args[] = {GANTRY_ARG(input), GANTRY_ARG(width), GANTRY_ARG_LOCAL(64)};
    gantry_launch_desc launch = GANTRY_INIT(gantry_launch_desc);
    launch.extent = GANTRY_EXTENT(GANTRY_EXTENT_RANGE, width, 2);
    launch.args = args;
    launch.arg_count = 3;
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    return gantry_plan_launch(queue, kernel, &launch, &plan);
}

extern const float *pointer;
extern char array[sizeof(void *)];
static_assert(gantry_arg GANTRY_ARG(pointer).type == GANTRY_TYPE_POINTER);
static_assert(gantry_arg GANTRY_ARG(array).type == GANTRY_TYPE_UNKNOWN);
extern const int two;
extern uint64_t count;
extern volatile float scale;
extern enum class mode : unsigned char {} chosen;
extern struct pair { int first, second; } both;
static_assert(gantry_arg GANTRY_ARG(two).type == GANTRY_TYPE_SIGNED);
static_assert(gantry_arg GANTRY_ARG(count).type == GANTRY_TYPE_UNSIGNED);
static_assert(gantry_type_at_(&scale) == GANTRY_TYPE_FLOAT);
static_assert(gantry_arg GANTRY_ARG(chosen).type == GANTRY_TYPE_UNSIGNED);
static_assert(gantry_arg GANTRY_ARG(both).type == GANTRY_TYPE_UNKNOWN);
