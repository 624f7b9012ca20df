/* A temporary folder for a compiler's files. If its process is killed, the next that makes one removes it. */
#ifndef GANTRY_BASE_WORK_FOLDER_H
#define GANTRY_BASE_WORK_FOLDER_H

#include <limits.h>
#include <stddef.h>

#include "base/error.h"

/* The longest name of a file in one, with its NUL. */
enum { GANTRY_WORK_NAME_BYTES = 96 };

/* A zeroed one is absent. */
typedef struct gantry_work_folder {
    char path[PATH_MAX - GANTRY_WORK_NAME_BYTES]; /* never begins with a dash, so it can't be taken for an option */
    int descriptor;
} gantry_work_folder;

/* Makes one in $TMPDIR, else in /tmp. Fails with "system_error", and leaves it absent. */
gantry_status gantry_work_folder_make(gantry_work_folder *folder);

/* Gives `path`, filled with that of a file in the folder. */
const char *gantry_work_folder_name(const gantry_work_folder *folder, const char *name, char path[PATH_MAX]);

/* Writes a new file. */
gantry_status gantry_work_folder_write(const gantry_work_folder *folder, const char *name, const void *data,
                                       size_t size);

/* Removes it, with all that it holds, unless it is absent. */
void gantry_work_folder_remove(gantry_work_folder *folder);

#endif
