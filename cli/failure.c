#include "failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char first_reason[64];
static char first_message[16384]; /* room for a compiler's log */

void failure_record(const char *reason, const char *format, ...) {
    if (first_reason[0]) return;
    snprintf(first_reason, sizeof first_reason, "%s", reason);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(first_message, sizeof first_message, format, arguments);
    va_end(arguments);
}

void failure_record_errno(const char *action, const char *path) {
    int code = errno;
    const char *reason = code == ENOENT || code == ENOTDIR ? "file_not_found" : "system_error";
    failure_record(reason, "cannot %s '%s': %s", action, path, strerror(code));
}

const char *failure_reason(void) {
    return first_reason;
}

const char *failure_message(void) {
    return first_message;
}
