/* `full` on the CPU. The program is compiled to call the library before each access, and a watch judges those calls
 * for one group, or for one thread's part of a range.
 *
 * A call can't cancel its access, so an item that is about to make a bad one is ended instead. The rest of its group
 * end at their next barrier, and the rest of its launch where they might wait for it. */
#ifndef GANTRY_CHECK_CPU_WATCH_H
#define GANTRY_CHECK_CPU_WATCH_H

#include <pthread.h>
#include <setjmp.h>

#include "backend/cpu/watcher.h"
#include "check/cpu/program.h"
#include "check/cpu/shadow.h"
#include "check/full.h"

enum { GANTRY_CPU_TALLY_FINDINGS = 32 };

/* The findings of one running launch, which any of its threads adds to. It starts zeroed, but for the mutex. */
typedef struct gantry_cpu_tally {
    pthread_mutex_t mutex;
    uint32_t count;
    gantry_finding findings[GANTRY_CPU_TALLY_FINDINGS];
} gantry_cpu_tally;

/* What the watches of one launch share. */
typedef struct gantry_cpu_checker {
    gantry_cpu_watcher watcher;
    gantry_launch_check check;
    const gantry_cpu_launch *launch;
    const char *arguments;
    uint64_t stack_stride;
    gantry_cpu_tally tally;
} gantry_cpu_checker;

/* Where an item waits. */
typedef struct gantry_cpu_stop {
    const void *frame;
    uint64_t calls; /* their hash */
} gantry_cpu_stop;

enum { GANTRY_CPU_RECENT_RANGES = 8 };

typedef struct gantry_cpu_watch {
    gantry_cpu_checker *checker;
    struct {
        uint64_t start, bytes;
    } recent[GANTRY_CPU_RECENT_RANGES]; /* memory in which any access is good */
    uint32_t next_recent;
    uint32_t hopeless_polls; /* since an item of the launch was ended */

    /* For a group */
    gantry_cpu_group *group;
    gantry_cpu_shadow shadow;
    gantry_cpu_stop *stops; /* for each item */
    uint32_t sweep;
    uint32_t examined; /* in this sweep, the items before this were seen to have met properly */
    bool has_ended_items;

    /* For a range */
    uint64_t index; /* of the running item */
    uint64_t stack_end;
    jmp_buf *escape;
} gantry_cpu_watch;

static inline const gantry_cpu_checked_program *gantry_cpu_watch_program(const gantry_cpu_watch *watch) {
    return watch->checker->check.program;
}

static inline uint32_t gantry_cpu_watch_running_item(const gantry_cpu_watch *watch) {
    return (uint32_t)(watch->group->running - watch->group->fibers);
}

/* Adds the site, the group and the item, which is `item` of the group, or else the range's running one. */
void gantry_cpu_watch_report(const gantry_cpu_watch *watch, const void *frame, uint32_t item, gantry_finding finding);

/* False if the access must not be made. It reports what is wrong with it. */
bool gantry_cpu_access_check(gantry_cpu_watch *watch, const void *frame, uint64_t address, uint64_t bytes,
                             uint32_t flags);

/* For a kernel's malloc and free. */
void gantry_cpu_blocks_add(const void *start, uint64_t bytes);
void gantry_cpu_blocks_remove(const void *start);

#endif
