/* Finding and running other programs. No shell ever sees a path or an argument. */
#ifndef GANTRY_BASE_PROCESS_H
#define GANTRY_BASE_PROCESS_H

#include <limits.h>
#include <stdbool.h>

#include "base/error.h"

/* The executable file that `name` stands for: itself if it has a slash, else the first on $PATH. */
bool gantry_process_find(const char *name, char path[PATH_MAX]);

typedef enum gantry_process_outcome {
    GANTRY_PROCESS_SUCCEEDED,
    GANTRY_PROCESS_FAILED,
    GANTRY_PROCESS_KILLED,
    GANTRY_PROCESS_ENDED /* the host program ignores SIGCHLD or reaps every child itself, so the status is lost */
} gantry_process_outcome;

/* Runs the file `arguments[0]` to its end, with no input and default signal handling, and appends what it prints to
 * the file at `log_path`. `arguments` ends with NULL. Fails with "system_error" if the program can't be started. */
gantry_status gantry_process_run(const char *const *arguments, const char *log_path, gantry_process_outcome *outcome);

#endif
