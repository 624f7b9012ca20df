/* Failing: a function that fails records why and returns false, and main() reports it once, as text or as JSON. */
#ifndef CLI_FAILURE_H
#define CLI_FAILURE_H

#include <gantry.h>

#include <stdbool.h>

#define FAILURE_USAGE "usage"

/* Only the first failure is kept, so cleaning up after it can't hide it. */
void failure_record(const char *reason, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *failure_reason(void);
const char *failure_message(void);

/* Records errno as "cannot `action` 'path': ...". */
void failure_record_errno(const char *action, const char *path);

/* return FAIL_USAGE("%s needs a value", name); */
#define FAIL(reason, ...) (failure_record(reason, __VA_ARGS__), false)
#define FAIL_USAGE(...) FAIL(FAILURE_USAGE, __VA_ARGS__)
#define FAIL_MEMORY() FAIL("out_of_memory", "the host is out of memory")
#define FAIL_ERRNO(action, path) (failure_record_errno(action, path), false)

/* Takes over the library's reason and message if its call failed. */
static inline bool succeeded(gantry_status status) {
    return status == GANTRY_OK || FAIL(gantry_last_error()->reason, "%s", gantry_last_error()->message);
}

#endif
