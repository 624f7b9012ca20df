/* Compiled with every warning as an error, and never run. A macro's warnings show only where it is used. */
#include <gantry.h>

typedef struct pair {
    double weight;
    char tag;
} pair;

gantry_status use_initializers(gantry_queue *queue, gantry_kernel *kernel, const float *input, int width) {
    float output[4] = {0};
    pair by_value = {1, 'a'};
    gantry_arg args[] = {GANTRY_ARG(width), GANTRY_ARG_LOCAL(64)};
    gantry_launch_desc launches[] = {
        GANTRY_LAUNCH(GANTRY_RANGE(width), GANTRY_ARGS(2.0f, input, output, by_value)),
        GANTRY_LAUNCH(GANTRY_GROUPS(width, 2, 3), .group_size = {32, 8}, .args = args, .arg_count = 2),
        GANTRY_LAUNCH(GANTRY_MAX_GROUPS, .flags = GANTRY_LAUNCH_COOPERATIVE,
                      GANTRY_ARGS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)),
    };
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    return gantry_plan_launch(queue, kernel, launches, &plan);
}
