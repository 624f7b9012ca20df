/* The hidden first argument of a portable kernel's entry points. The library and every device's compiler both read this
 * file, the latter after <gantry/kernel.h>, so it includes nothing. */
#ifndef GANTRY_MODEL_LAUNCH_HEADER_H
#define GANTRY_MODEL_LAUNCH_HEADER_H

/* How a GPU's groups meet at a grid barrier. */
enum {
    GANTRY_BARRIER_COUNTER, /* all add to one counter and watch it */
    GANTRY_BARRIER_TREE     /* they add to one of several; group 0 watches those, then raises flags for the rest */
};

enum {
    GANTRY_BARRIER_SHARDS = 32,
    GANTRY_BARRIER_STRIDE = 256, /* bytes between two words that groups watch, to spread them over the cache's banks */
    GANTRY_REDUCTION_BATCH = 4,  /* values that one meeting reduces */
    /* The grid state is the counter, the shards and the flags, then two batches for each group. */
    GANTRY_GRID_STATE_FIXED_BYTES = (1 + 2 * GANTRY_BARRIER_SHARDS) * GANTRY_BARRIER_STRIDE,
    GANTRY_GRID_STATE_GROUP_BYTES = 2 * GANTRY_REDUCTION_BATCH * 8,
    GANTRY_GRID_STATE_SUM_BYTES = 8, /* of that room, for each of a range kernel's reductions in each group */
    /* Static local memory: two partial results, or two batches, for each of up to 32 sub-groups. */
    GANTRY_GROUP_REDUCTION_LOCAL_BYTES = 2 * 32 * 8,
    GANTRY_GRID_REDUCTION_LOCAL_BYTES = GANTRY_REDUCTION_BATCH * GANTRY_GROUP_REDUCTION_LOCAL_BYTES
};

typedef struct gantry_launch_header {
    uint64_t size[3]; /* the range */
    uint64_t offset[3];
    uint64_t group_count[3]; /* hardware groups, before folding */
    uint64_t first_group;    /* of this pass of a folded launch, counting dimension 0 fastest */
    uint64_t grid_state;     /* the address of the memory that grid barriers and reductions work in */
    uint32_t scratch_bytes;
    uint16_t items_per_thread; /* along dimension 1 in a range kernel's rows entry, else along dimension 0 */
    uint8_t barrier_method;
    uint8_t admits_successor; /* the next launch may start when this one has, rather than as its last groups end */
} gantry_launch_header;

#endif
