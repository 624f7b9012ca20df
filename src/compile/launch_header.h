/* The hidden argument of a portable kernel's entry points. The library and every device's compiler both read this
 * file, the latter after <gantry/kernel.h>, so it includes nothing. */
#ifndef GANTRY_COMPILE_LAUNCH_HEADER_H
#define GANTRY_COMPILE_LAUNCH_HEADER_H

typedef struct gantry_launch_header {
    uint64_t size[3]; /* the range */
    uint64_t offset[3];
    uint64_t group_count[3]; /* hardware groups, before folding */
    uint64_t first_group;    /* of this pass of a folded launch, counting dimension 0 fastest */
    uint64_t grid_state;     /* the address of the memory that grid barriers and reductions work in */
    uint32_t scratch_bytes;
    uint16_t items_per_thread; /* along dimension 0 in a launch of one dimension, else along dimension 1 */
    uint16_t barrier_method;
} gantry_launch_header;

#endif
