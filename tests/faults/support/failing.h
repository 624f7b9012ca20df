/* The linker sends the library's allocations, file operations and other calls to the system through here. */
#ifndef TESTS_FAULTS_SUPPORT_FAILING_H
#define TESTS_FAULTS_SUPPORT_FAILING_H

#include <stdbool.h>

typedef enum failing_way {
    FAIL_ONCE,
    FAIL_FROM_THEN_ON, /* until failing_stop */
    KILL_PROCESS       /* a write first gets half of its bytes out */
} failing_way;

typedef struct failing_plan {
    failing_way way;
    int only;          /* the errno of the calls that count, such as ENOSPC for those that write; 0 for all */
    const char *first; /* none counts before a call of this name; may be NULL */
} failing_plan;

/* Lets `passes` calls through, and acts on the next. */
void failing_start(long passes, failing_plan given);
void failing_stop(void);

/* The first call that was made to fail since the start, with its errno. NULL if there has been none. */
const char *failing_victim(int *error);

/* Blocks of the heap, and mappings, that the library holds. */
long failing_live_blocks(void);

#endif
