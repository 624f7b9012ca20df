/* Files as they were when first seen. A program looks at its headers through one, so every later build of it, for any
 * device, gets the same text. Threads may share a snapshot, and what it gives lasts as long as it does. */
#ifndef GANTRY_BASE_SNAPSHOT_H
#define GANTRY_BASE_SNAPSHOT_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

enum { GANTRY_MAX_SNAPSHOT_BYTES = 256 << 20 };

typedef struct gantry_snapshot gantry_snapshot;

typedef enum gantry_file_kind {
    GANTRY_FILE_ABSENT,
    GANTRY_FILE_PLAIN,
    GANTRY_FILE_FOLDER,
    GANTRY_FILE_OTHER /* a pipe, a device, or something that can't be examined */
} gantry_file_kind;

/* All paths to one file give the same one. */
typedef struct gantry_seen_file {
    gantry_file_kind kind;
    uint32_t number;
    uint64_t stamp[4]; /* its device, inode and change time, which also show an edit that was undone */
    const char *data;  /* followed by a NUL; NULL until it is read */
    size_t size;
    gantry_digest digest;
} gantry_seen_file;

/* A snapshot with a parent sees the files as that one does, and so tells which of them one build used. The parent
 * must outlive it. NULL if memory runs out. */
gantry_snapshot *gantry_snapshot_create(gantry_snapshot *parent);
gantry_snapshot *gantry_snapshot_retain(gantry_snapshot *snapshot);
void gantry_snapshot_release(gantry_snapshot *snapshot);

/* Fails only for the system's own trouble. */
gantry_status gantry_snapshot_look(gantry_snapshot *snapshot, const char *path, const gantry_seen_file **file);

/* Fills in the content of the plain file that `path` gave, or fails as gantry_file_read does. */
gantry_status gantry_snapshot_read(gantry_snapshot *snapshot, const char *path, size_t max_bytes,
                                   const gantry_seen_file *file);

/* Gives each path that leads to a file that was read. */
void gantry_snapshot_list(gantry_snapshot *snapshot, void (*visit)(void *visitor, const char *path), void *visitor);

/* Appends each path that was looked at, in order, with what was found there. */
void gantry_snapshot_record(gantry_snapshot *snapshot, gantry_buffer *record);

/* Whether the same would be found through `snapshot`, which may be NULL for the files as they are now. */
bool gantry_snapshot_matches(gantry_snapshot *snapshot, const gantry_buffer *record);

/* Adds the content of each file that was read, in order; so nothing if there was none. */
void gantry_snapshot_hash_record(const gantry_buffer *record, gantry_hash *hash);

#endif
