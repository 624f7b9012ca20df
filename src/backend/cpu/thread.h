/* The back end's threads, and the one way in which they wait for each other. */
#ifndef GANTRY_BACKEND_CPU_THREAD_H
#define GANTRY_BACKEND_CPU_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Data that different threads write is kept this far apart. Processors fetch cache lines in pairs. */
enum { GANTRY_CPU_LINE_BYTES = 128 };

/* A thread's stack, and the unmapped room below it and below fibers' stacks. Each is twice the largest frame. */
enum { GANTRY_CPU_STACK_BYTES = 8 << 20, GANTRY_CPU_GUARD_BYTES = 8 << 20 };

/* Starts a thread that can run kernels, and that takes none of the host program's signals. Gives 0 or an errno. */
int gantry_cpu_thread_start(void *(*run)(void *), void *argument, pthread_t *thread);

/* Puts the calling thread's rounding and denormals in their default modes, whatever its creator had. */
void gantry_cpu_thread_reset_floating_point(void);

/* A number that only grows. What a thread did before advancing it is visible to those that then see the new value. A
 * waiter can return while the advancing thread still uses the counter, so something else must keep it alive. */
typedef struct gantry_cpu_counter {
    _Atomic uint64_t value;
    _Atomic uint64_t wanted; /* the least value that a sleeper waits for */
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} gantry_cpu_counter;

/* Nanoseconds to spin before sleeping. A user's thread gives up sooner, as the work may need its processor. */
typedef enum gantry_cpu_patience { GANTRY_CPU_USER_SPIN = 10000, GANTRY_CPU_WORKER_SPIN = 50000 } gantry_cpu_patience;

void gantry_cpu_counter_init(gantry_cpu_counter *counter);
void gantry_cpu_counter_destroy(gantry_cpu_counter *counter);
void gantry_cpu_counter_advance(gantry_cpu_counter *counter, uint64_t step);

/* Says whether the value came in time. UINT64_MAX nanoseconds are no limit. */
bool gantry_cpu_counter_await_for(gantry_cpu_counter *counter, uint64_t value, gantry_cpu_patience patience,
                                  uint64_t nanoseconds);

static inline void gantry_cpu_counter_await(gantry_cpu_counter *counter, uint64_t value, gantry_cpu_patience patience) {
    gantry_cpu_counter_await_for(counter, value, patience, UINT64_MAX);
}

static inline uint64_t gantry_cpu_counter_read(gantry_cpu_counter *counter) {
    return atomic_load(&counter->value);
}

#endif
