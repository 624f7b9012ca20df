#include "base/fork.h"

#include <pthread.h>

uint32_t gantry_fork_generation;

static void count_fork(void) {
    gantry_fork_generation++;
}

static void install_handler(void) {
    pthread_atfork(NULL, NULL, count_fork);
}

uint32_t gantry_fork_watch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    return gantry_fork_generation;
}
