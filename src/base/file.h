/* Whole files and their paths. */
#ifndef GANTRY_BASE_FILE_H
#define GANTRY_BASE_FILE_H

#include "base/buffer.h"

/* Appends a file's content. Fails with "file_not_found" if it can't be opened or is a folder, with
 * "invalid_program" past `max_bytes`, and else with "system_error". On success `content->data` is not NULL. */
gantry_status gantry_file_read(const char *path, size_t max_bytes, gantry_buffer *content);

/* The same from an open descriptor; `path` is for messages. */
gantry_status gantry_file_read_descriptor(int descriptor, const char *path, size_t max_bytes, gantry_buffer *content);

/* Writes everything, or returns false with errno set. */
bool gantry_file_write_descriptor(int descriptor, const void *data, size_t size);

/* Writes a file beside `path` and renames that, so a reader or a crash sees the old content or the new. A device or a
 * pipe is written as it is. Fails with "system_error". */
gantry_status gantry_file_replace(const char *path, const void *data, size_t size);

/* Whether the process's limit allows a file this large; if not, errno is set. Ask before writing: a write past the
 * limit raises SIGXFSZ, which ends the process. */
bool gantry_file_may_reach(size_t size);

/* Whether an errno is the system's own trouble, which says nothing of whether a file is there. */
bool gantry_file_error_is_systems(int error);

/* Whether `path` exists and is not a folder. */
bool gantry_file_exists(const char *path);

/* The length of a path's folder with its last slash: 4 for "lib/a.c", 0 for "a.c". */
size_t gantry_path_directory_length(const char *path);

#endif
