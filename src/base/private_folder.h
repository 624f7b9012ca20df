/* Folders of files that only this user can have written. Any number of threads and processes may share one: there are
 * no locks, and a reader sees a whole file or none. Callers carry on without the folder, so failure is a plain false.
 */
#ifndef GANTRY_BASE_PRIVATE_FOLDER_H
#define GANTRY_BASE_PRIVATE_FOLDER_H

#include <dirent.h>
#include <sys/stat.h>

#include "base/buffer.h"

/* A folder is $variable, else $xdg_variable/name, else $HOME/xdg_default/name. */
typedef struct gantry_folder_place {
    const char *variable;     /* "GANTRY_CACHE_DIR" */
    const char *xdg_variable; /* "XDG_CACHE_HOME" */
    const char *xdg_default;  /* ".cache" */
    const char *name;         /* "gantry" */
} gantry_folder_place;

/* Fills the empty buffer `path`. False if the environment names no folder, or the program is set-user-id. */
bool gantry_private_folder_find(const gantry_folder_place *place, gantry_buffer *path);

/* Appends a file's content, unless another user owns or can write the file or its folder. */
bool gantry_private_folder_read(const gantry_folder_place *place, const char *name, size_t max_bytes,
                                gantry_buffer *content);

/* Makes the folder if need be, and creates or replaces a file in one step. It isn't flushed to disk, so after a power
 * failure the file may be cut short. */
bool gantry_private_folder_write(const gantry_folder_place *place, const char *name, const void *data, size_t size);

/* The same, but adds to a file's end in one write, so processes that do so at once keep each other's additions. */
bool gantry_private_folder_append(const gantry_folder_place *place, const char *name, const void *data, size_t size);

/* A descriptor of the folder, or -1. With `create`, it is made if need be. */
int gantry_private_folder_open(const gantry_folder_place *place, bool create);

/* Opens the folder to list it, or gives NULL with errno set: EPERM if another user owns it or can write to it. */
DIR *gantry_private_folder_list(const gantry_folder_place *place);

/* A folder may be shared with other programs, so these tell Gantry's own files. The first is for a name that is a
 * digest in hexadecimal and then `suffix`, the second for a plain file's content. */
bool gantry_private_folder_is_named(const char *name, const char *suffix);
bool gantry_private_folder_begins_with(int folder, const char *name, const char *magic, struct stat *status);

/* Whether a name is that of a file on its way to another name. Its writer holds a lock on it. */
bool gantry_private_folder_is_partial(const char *name);

/* Sets a file's time of modification to now. */
void gantry_private_folder_touch(const gantry_folder_place *place, const char *name);

#endif
