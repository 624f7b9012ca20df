/* Raising the exceptions of gantry._errors. */
#ifndef PYTHON_ERRORS_H
#define PYTHON_ERRORS_H

#include "support.h"

void raise_last_error(void);

static inline bool succeeded(gantry_status status) {
    if (status != GANTRY_OK) raise_last_error();
    return status == GANTRY_OK;
}

/* For a destructor, which can't raise: prints the failure as Python prints one in __del__. */
void report_unraisable(gantry_status status);

/* What a message calls the value at fault: "argument 1 ('x') of kernel 'saxpy'", or "the source". */
typedef struct subject {
    const char *name;
    const char *kernel; /* NULL if it is no kernel's argument */
    uint32_t index;
} subject;

PyObject *subject_describe(const subject *what);

/* Raises an error whose message is the subject and then `format`, which is PyUnicode_FromFormat's. An exception that
 * is pending becomes its cause, unless it is one such as KeyboardInterrupt, which is left as it is. */
void raise_about(const subject *what, const char *reason, const char *format, ...);

/* Each is false. */
#define REFUSE(what, ...) (raise_about(what, "argument_mismatch", __VA_ARGS__), false)
#define REFUSE_DEVICE(what, ...) (raise_about(what, "wrong_device", __VA_ARGS__), false)
#define MISUSE(what, ...) (raise_about(what, "invalid_argument", __VA_ARGS__), false)

#endif
