/* The library defines the functions of <gantry/kernel.h> for every device, in the common part of C, CUDA C++ and OpenCL
 * C. language/library.h says how a definition is written. It rests on these, which each dialect supplies:
 *
 *     GANTRY_INLINE_, GANTRY_NEVER_INLINE_                 mark a function; GANTRY_GLUE_ one that calls a kernel
 *     GANTRY_ALIASES_                                      lets a type alias any other, unless all do already
 *     GANTRY_LITERAL_(T)                                   comes before the braces of a struct's value
 *     GANTRY_ZEROS_                                        initializes any array or struct
 *     GANTRY_FIXED_, GANTRY_VARIABLE_, GANTRY_BROADCAST_   mark a static variable: one that is compiled in, any other,
 *                                                          and one that all items only read, at one index
 *     GANTRY_BEGIN_NAMED_, GANTRY_END_NAMED_               go round one that the host finds by its symbol
 *     GANTRY_C_f32(name), GANTRY_C_f64(name)               C's function of that name, for floats and for doubles
 *     gantry_mul_hi_I
 *     gantry_group_barrier
 *     gantry_join_lanes(item, lanes)                       a barrier of the sub-group, which has that many items
 *     gantry_sub_group_shuffle_u32
 *     gantry_group_memory(item)                            two rows in local memory
 *     gantry_atomic_load_T, _store_T, _exchange_T, _compare_exchange_I
 *
 * A GPU's dialect also supplies these. All that orders memory has the device's scope.
 *
 *     GANTRY_LOCAL_ID_(d), GANTRY_GROUP_SIZE_(d),          the hardware's indices, for a literal dimension
 *     GANTRY_GROUP_ID_(d), GANTRY_GROUP_COUNT_(d)
 *     gantry_grid_memory(item)                             two batches of rows in local memory
 *     gantry_peek, gantry_add_release, gantry_raise        a relaxed load, a releasing add and store, of a global word
 *     gantry_acquire()                                     acquires what was released before the writes that it saw
 *     gantry_release_to_host()                             a fence that the host sees too
 *     gantry_end_item()                                    ends it so that no barrier waits for it, if that can be done
 *
 * The CPU has no grid state, and replaces the grid's barrier and reductions. A dialect may replace any other function
 * too, where its hardware does better. */

/* The size of `item`'s sub-groups. */
#if GANTRY_LANES_VARY_
#define GANTRY_LANES_ (item.gantry_lanes_ ? item.gantry_lanes_ : GANTRY_SUB_GROUP_SIZE_)
#else
#define GANTRY_LANES_ GANTRY_SUB_GROUP_SIZE_
#endif
#ifndef GANTRY_MAX_SUB_GROUPS_
#define GANTRY_MAX_SUB_GROUPS_ 32
#endif

/* What a GPU's item does once it has failed an assertion. It must not leave others waiting for it. */
enum { GANTRY_STOPS_NEVER_, GANTRY_STOPS_BY_RETURNING_, GANTRY_STOPS_BY_ENDING_ };

/* What a launch gives to functions that have no other way to it. Each is null unless the dialect and kernel use it. */
typedef struct gantry_context {
    GANTRY_LOCAL char *local_memory; /* the group's GANTRY_LOCAL variables */
    GANTRY_GLOBAL char *storage;     /* the program's static variables */
    /* For range reductions; see accumulators.h. */
    uint64_t *targets, *values;
    uint32_t steady, column;

    /* These are library/log.h's. */
    GANTRY_GLOBAL gantry_log_counters *counters;
    GANTRY_GLOBAL gantry_log *log;
    uint64_t tag, id[3];
    uint32_t record, cursor; /* in the ring */
    uint32_t stopping;
    bool is_returning;
} gantry_context;

/* What an entry point does with each of its kernel's range reductions. */
#ifndef GANTRY_COLUMNS_
#define GANTRY_COLUMNS_ 1
#endif
#define GANTRY_COUNT_SLOT_(slot, is_steady, open, close, settle) +1
#define GANTRY_OPEN_SLOT_(slot, is_steady, open, close, settle) open(&gantry_here, slot, is_steady);
#define GANTRY_CLOSE_SLOT_(slot, is_steady, open, close, settle) close(&gantry_here, slot, gantry_whole);
#define GANTRY_SETTLE_SLOT_(slot, is_steady, open, close, settle) settle(slot, gantry_whole);
#define GANTRY_SLOTS_ (0 GANTRY_ENTRY_NAME(reductions)(GANTRY_COUNT_SLOT_))
#define GANTRY_OPEN_SLOTS_                                                                  \
    uint64_t gantry_targets[GANTRY_SLOTS_], gantry_values[GANTRY_SLOTS_ * GANTRY_COLUMNS_]; \
    gantry_here.targets = gantry_targets;                                                   \
    gantry_here.values = gantry_values;                                                     \
    GANTRY_ENTRY_NAME(reductions)(GANTRY_OPEN_SLOT_)

/* A partial result for each sub-group. One type of word serves every type of value, so that a kernel's static local
 * memory doesn't grow with its collectives. */
typedef struct gantry_partial_row {
    uint64_t of[GANTRY_MAX_SUB_GROUPS_];
} gantry_partial_row;

/* Several values are reduced side by side, so that their shuffles overlap. Unrolling keeps them in registers. */
#define GANTRY_EACH_(j, count) _Pragma("unroll") for (uint32_t j = 0; j < GANTRY_REDUCTION_BATCH; j++) if (j < (count))
#define GANTRY_FITS_LANES_(sub_groups) (GANTRY_MAX_SUB_GROUPS_ <= GANTRY_LANES_ || (sub_groups) <= GANTRY_LANES_)

/* The grid state's words, each GANTRY_BARRIER_STRIDE bytes after the last. */
enum { GANTRY_COUNTER_, GANTRY_SHARDS_, GANTRY_FLAGS_ = GANTRY_SHARDS_ + GANTRY_BARRIER_SHARDS };
