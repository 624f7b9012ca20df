/* What the library and a compiled program know of each other. Both read this file, after <stdint.h>. It is part of
 * every program's text, so changing it invalidates the compile cache. */
#ifndef GANTRY_LANGUAGE_DIALECTS_CPU_ABI_H
#define GANTRY_LANGUAGE_DIALECTS_CPU_ABI_H

enum { GANTRY_CPU_SCRATCH_ALIGNMENT = 128 };

typedef struct gantry_cpu_grid {
    uint64_t size[3], offset[3], group_count[3];
    uint32_t group_size[3];
    uint32_t scratch_bytes; /* with the local variables that come before it */
    /* For CUDA source. */
    void (*kernel)(void);
    uint32_t cooperative;
} gantry_cpu_grid;

/* What the items of one group share. */
typedef struct gantry_cpu_group_view {
    const gantry_cpu_grid *grid;
    const char *arguments;
    void *scratch;
    uint64_t id[3];
    uint64_t partials[32]; /* one for each sub-group, for the library's collectives */
} gantry_cpu_group_view;

/* What one block of a range kernel's items leaves of one reduction. It starts zeroed. */
typedef struct gantry_cpu_partial {
    uint64_t target, bits;
} gantry_cpu_partial;

/* A program exports one for each kernel, as gantry_entry_<kernel>. Indices count dimension 0 fastest. */
typedef struct gantry_cpu_entry {
    /* Runs a range kernel's items, or a group kernel's groups, one after another. NULL if items wait for each other. */
    void (*run_loop)(const gantry_cpu_grid *grid, const char *arguments, void *scratch, uint64_t first, uint64_t count);
    /* Runs one item of a group, on a fiber, and then calls `finish`. NULL if no item can have a reason to wait. */
    void (*run_item)(gantry_cpu_group_view *group, uint32_t index);
    /* For a kernel with range reductions, whose `run_loop` takes a block's partials, one for each, in place of scratch.
     * Combines those of all blocks, in order, and updates their targets. */
    void (*settle)(const gantry_cpu_partial *partials, uint64_t blocks);
} gantry_cpu_entry;

typedef enum gantry_cpu_scope { GANTRY_CPU_SUB_GROUP, GANTRY_CPU_GROUP, GANTRY_CPU_GRID } gantry_cpu_scope;

/* A reduction's operator. A value of any type travels in the first bytes of 64 bits. */
typedef uint64_t gantry_cpu_combine(uint64_t left, uint64_t right);

/* What an access does. A fence is an atomic access of no bytes. */
enum { GANTRY_CPU_READS = 1, GANTRY_CPU_WRITES = 2, GANTRY_CPU_ATOMIC = 4, GANTRY_CPU_RELEASES = 8 };

struct gantry_cpu_warp_call;

/* A program exports one, as gantry_cpu_library_, which the library fills when it loads the program. */
typedef struct gantry_cpu_services {
    /* Waits for the other items of the scope, and gives all their values combined. A barrier has no `combine`. */
    uint64_t (*reduce)(gantry_cpu_group_view *group, gantry_cpu_scope scope, uint64_t value,
                       gantry_cpu_combine *combine);
    uint64_t (*shuffle)(gantry_cpu_group_view *group, uint64_t value, uint32_t lane);
    /* The caller may be spinning on memory that another item will write. */
    void (*poll)(void);
    /* Ends the item, and never returns. */
    void (*finish)(gantry_cpu_group_view *group);

    /* For CUDA source, whose functions are handed no item. `index` may be NULL. */
    gantry_cpu_group_view *(*running)(uint32_t *index);
    uint64_t (*warp)(struct gantry_cpu_warp_call *call);
    /* Ends the launch, and never returns. `what` follows "item 5" in the message. With NULL, which any
     * kernel may give, the log has the failure and the back end reports none. */
    void (*fault)(const char *what);

    /* Under `full`, comes before each access, and doesn't return if that is out of bounds. Otherwise NULL. */
    void (*access)(const void *address, uint64_t bytes, uint32_t flags);
    /* Under `full`, these follow malloc and come before free. */
    void (*allocated)(const void *start, uint64_t bytes);
    void (*freeing)(const void *start);
} gantry_cpu_services;

#endif
