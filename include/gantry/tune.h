/* The tuner. <gantry.h> includes this file, and its rules hold here. */
#ifndef GANTRY_TUNE_H
#define GANTRY_TUNE_H

#include <gantry.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gantry_trial_outcome {
    GANTRY_TRIAL_TIMED = 0,
    GANTRY_TRIAL_DISAGREED = 1, /* its results differ from those of the launch as it was given */
    GANTRY_TRIAL_FAILED = 2     /* it doesn't compile, or is refused */
} gantry_trial_outcome;

/* One candidate that the tuner has tried. Its strings live until the callback returns. */
typedef struct gantry_trial {
    uint32_t struct_size;
    uint32_t outcome;         /* a gantry_trial_outcome */
    uint32_t candidate;       /* from 0, which is the launch as it was given */
    uint32_t candidate_count; /* grows as each combination of defines is compiled */
    uint32_t group_size[3];
    uint32_t items_per_thread;
    uint64_t nanoseconds; /* of one launch, if it was timed */
    const char *defines;  /* its values from `define_choices`, as "TILE=16 UNROLL=4" */
    const char *message;  /* why it disagreed or failed, else empty */
    uint32_t finalist;    /* 1 if it was timed again, in turn with the other leaders: only such times compare closely */
    uint32_t reserved;
} gantry_trial;

typedef struct gantry_memory_span {
    void *pointer;
    uint64_t bytes;
} gantry_memory_span;

enum {
    GANTRY_TUNE_AGAIN = 1 << 0,   /* search even if a result is stored, from a budget as large */
    GANTRY_TUNE_NO_STORE = 1 << 1 /* neither read nor write stored results */
};

typedef struct gantry_tune_options {
    uint32_t struct_size;
    uint32_t flags;              /* GANTRY_TUNE_* */
    uint64_t budget_nanoseconds; /* for the search, once the memory is saved; 0 means one second */
    /* How far floating-point results may differ, relative to the largest in their buffer. 0 means 1e-5 for floats,
     * 1e-12 for doubles, 1e-3 for f16 and 8e-3 for bf16. All other results must be equal. */
    double tolerance;
    const char *const *define_choices; /* each "NAME=A,B,C"; ends with NULL, and may be NULL itself */

    /* Memory that the kernel writes. The tuner finds Gantry's allocations from the arguments; list here any that is
     * another library's, or that the kernel reaches through a struct or through other memory. */
    const gantry_memory_span *written;
    uint32_t written_count;
    /* 4 or 8 compares as floats or doubles the memory whose type isn't known, such as a native kernel's. */
    uint32_t float_size;

    /* Called on this thread after each trial. The best candidates are tried, and reported, more than once. A result
     * other than 0 ends the search early, and the best so far is then used but not stored. */
    int (*on_trial)(void *user_data, const gantry_trial *trial);
    void *user_data;
} gantry_tune_options;

typedef struct gantry_tune_result {
    uint32_t struct_size;
    uint32_t candidates_tried; /* 0 if the result was stored already */
    uint32_t stored;           /* 1 if it is on disk now */
    uint32_t items_per_thread;
    uint32_t group_size[3];
    uint32_t reserved;
    uint64_t nanoseconds;         /* of one launch of the winner */
    uint64_t untuned_nanoseconds; /* and of the launch as it was given */
    const char *defines;          /* the winner's, as in a trial; lives as long as the tuned kernel */
} gantry_tune_result;

/* Runs the launch many times, in many shapes, and gives a new kernel that uses the fastest for ranges of about this
 * size. So does the same kernel whenever it is opened later on such a device. Blocks, and leaves the memory that the
 * kernel writes as it was. `options` and `result` may be NULL. Fails with "unrepeatable" if two runs of the launch
 * as it is given disagree. docs/tuning.md tells more. */
GANTRY_API gantry_status gantry_kernel_tune(gantry_queue *queue, gantry_kernel *kernel,
                                            const gantry_launch_desc *launch, const gantry_tune_options *options,
                                            gantry_tune_result *result, gantry_kernel **tuned);

#ifdef __cplusplus
}
#endif

#endif
