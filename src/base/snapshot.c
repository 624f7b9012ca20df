#include "base/snapshot.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/heap.h"
#include "base/name_index.h"

/* Files by a key of any bytes. */
typedef struct file_table {
    gantry_name_index keys;
    struct table_row {
        const char *key;
        gantry_seen_file *file;
    } * rows;
} file_table;

struct gantry_snapshot {
    atomic_size_t references;
    gantry_snapshot *parent;
    pthread_mutex_t lock; /* guards all that follows */
    gantry_arena arena;
    file_table by_path, by_stamp;
    size_t bytes;
};

gantry_snapshot *gantry_snapshot_create(gantry_snapshot *parent) {
    gantry_snapshot *snapshot = gantry_heap_allocate(1, sizeof *snapshot);
    if (!snapshot) return NULL;
    atomic_init(&snapshot->references, 1);
    snapshot->parent = parent;
    pthread_mutex_init(&snapshot->lock, NULL);
    return snapshot;
}

gantry_snapshot *gantry_snapshot_retain(gantry_snapshot *snapshot) {
    atomic_fetch_add(&snapshot->references, 1);
    return snapshot;
}

void gantry_snapshot_release(gantry_snapshot *snapshot) {
    if (!snapshot || atomic_fetch_sub(&snapshot->references, 1) != 1) return;
    gantry_arena_free(&snapshot->arena);
    pthread_mutex_destroy(&snapshot->lock);
    gantry_heap_free(snapshot);
}

static gantry_seen_file *find(const file_table *table, const void *key, size_t length) {
    uint32_t number;
    return gantry_name_index_find(&table->keys, key, length, &number) ? table->rows[number].file : NULL;
}

static gantry_status add(gantry_arena *arena, file_table *table, const void *key, size_t length,
                         gantry_seen_file *file) {
    const char *kept = gantry_arena_copy(arena, key, length);
    struct table_row *rows = gantry_arena_grow(arena, table->rows, table->keys.count, sizeof *rows);
    if (!kept || !rows) return GANTRY_FAIL_MEMORY();
    table->rows = rows;
    rows[table->keys.count] = (struct table_row){kept, file};
    uint32_t number;
    return gantry_name_index_add(&table->keys, arena, kept, length, &number);
}

static gantry_status examine(gantry_snapshot *parent, const char *path, gantry_seen_file *file) {
    if (parent) {
        const gantry_seen_file *seen;
        GANTRY_TRY(gantry_snapshot_look(parent, path, &seen));
        file->kind = seen->kind;
        memcpy(file->stamp, seen->stamp, sizeof file->stamp);
        return GANTRY_OK;
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        if (gantry_file_error_is_systems(errno))
            return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot examine %s: %s", path, strerror(errno));
        file->kind = errno == ENOENT || errno == ENOTDIR ? GANTRY_FILE_ABSENT : GANTRY_FILE_OTHER;
        file->stamp[2] = file->kind;
        return GANTRY_OK;
    }
    *file = (gantry_seen_file){S_ISDIR(status.st_mode) ? GANTRY_FILE_FOLDER : GANTRY_FILE_OTHER,
                               .stamp = {status.st_dev, status.st_ino}};
    if (!S_ISREG(status.st_mode)) return GANTRY_OK;
    file->kind = GANTRY_FILE_PLAIN;
    file->stamp[2] = (uint64_t)status.st_ctim.tv_sec;
    file->stamp[3] = (uint64_t)status.st_ctim.tv_nsec;
    return GANTRY_OK;
}

static gantry_status look(gantry_snapshot *snapshot, const char *path, gantry_seen_file **file) {
    *file = find(&snapshot->by_path, path, strlen(path));
    if (*file) return GANTRY_OK;
    gantry_seen_file seen = {0};
    GANTRY_TRY(examine(snapshot->parent, path, &seen));
    *file = find(&snapshot->by_stamp, seen.stamp, sizeof seen.stamp);
    if (!*file) {
        *file = gantry_arena_allocate(&snapshot->arena, 1, sizeof **file);
        if (!*file) return GANTRY_FAIL_MEMORY();
        seen.number = snapshot->by_stamp.keys.count;
        **file = seen;
        GANTRY_TRY(add(&snapshot->arena, &snapshot->by_stamp, seen.stamp, sizeof seen.stamp, *file));
    }
    return add(&snapshot->arena, &snapshot->by_path, path, strlen(path), *file);
}

gantry_status gantry_snapshot_look(gantry_snapshot *snapshot, const char *path, const gantry_seen_file **file) {
    gantry_seen_file *found;
    pthread_mutex_lock(&snapshot->lock);
    gantry_status status = look(snapshot, path, &found);
    pthread_mutex_unlock(&snapshot->lock);
    *file = found;
    return status;
}

static gantry_status fill(gantry_snapshot *snapshot, const char *path, size_t max_bytes, gantry_buffer *content,
                          gantry_seen_file *file) {
    if (snapshot->parent) {
        const gantry_seen_file *seen;
        GANTRY_TRY(gantry_snapshot_look(snapshot->parent, path, &seen));
        GANTRY_TRY(gantry_snapshot_read(snapshot->parent, path, max_bytes, seen));
        file->data = seen->data;
        file->size = seen->size;
        file->digest = seen->digest;
        return GANTRY_OK;
    }
    GANTRY_TRY(gantry_file_read(path, max_bytes, content));
    if (content->size > GANTRY_MAX_SNAPSHOT_BYTES - snapshot->bytes)
        return GANTRY_FAIL(INVALID_PROGRAM, "with %s, the headers are larger than the limit of %d bytes in all", path,
                           GANTRY_MAX_SNAPSHOT_BYTES);
    file->data = gantry_arena_copy(&snapshot->arena, content->data, content->size);
    if (!file->data) return GANTRY_FAIL_MEMORY();
    file->size = content->size;
    file->digest = gantry_digest_of(file->data, file->size);
    snapshot->bytes += file->size;
    return GANTRY_OK;
}

gantry_status gantry_snapshot_read(gantry_snapshot *snapshot, const char *path, size_t max_bytes,
                                   const gantry_seen_file *file) {
    gantry_buffer content = {0};
    pthread_mutex_lock(&snapshot->lock);
    gantry_status status =
        file->data ? GANTRY_OK : fill(snapshot, path, max_bytes, &content, snapshot->by_stamp.rows[file->number].file);
    pthread_mutex_unlock(&snapshot->lock);
    gantry_buffer_free(&content);
    return status;
}

void gantry_snapshot_list(gantry_snapshot *snapshot, void (*visit)(void *visitor, const char *path), void *visitor) {
    pthread_mutex_lock(&snapshot->lock);
    for (uint32_t i = 0; i < snapshot->by_path.keys.count; i++)
        if (snapshot->by_path.rows[i].file->data) visit(visitor, snapshot->by_path.rows[i].key);
    pthread_mutex_unlock(&snapshot->lock);
}

/* ---- Records ----------------------------------------------------------------------------------------------------- */

/* One follows each path. The number shows which paths lead to one file. */
typedef struct finding {
    uint32_t kind, number, is_read;
    gantry_digest digest;
} finding;

void gantry_snapshot_record(gantry_snapshot *snapshot, gantry_buffer *record) {
    pthread_mutex_lock(&snapshot->lock);
    for (uint32_t i = 0; i < snapshot->by_path.keys.count; i++) {
        const struct table_row *row = &snapshot->by_path.rows[i];
        finding found = {row->file->kind, row->file->number, row->file->data != NULL, row->file->digest};
        gantry_buffer_append(record, row->key, strlen(row->key) + 1);
        gantry_buffer_append(record, &found, sizeof found);
    }
    pthread_mutex_unlock(&snapshot->lock);
}

/* Gives the path, or NULL at the end. */
static const char *next_finding(const gantry_buffer *record, size_t *at, finding *found) {
    const char *path = gantry_buffer_text(record) + *at;
    *at += strlen(path) + 1 + sizeof *found;
    if (*at > record->size) return NULL;
    memcpy(found, record->data + *at - sizeof *found, sizeof *found);
    return path;
}

static bool finds_same(gantry_snapshot *snapshot, const char *path, const finding *found) {
    const gantry_seen_file *file;
    if (gantry_snapshot_look(snapshot, path, &file) != GANTRY_OK || file->kind != found->kind ||
        file->number != found->number)
        return false;
    return !found->is_read || (gantry_snapshot_read(snapshot, path, GANTRY_MAX_SNAPSHOT_BYTES, file) == GANTRY_OK &&
                               memcmp(&file->digest, &found->digest, sizeof file->digest) == 0);
}

bool gantry_snapshot_matches(gantry_snapshot *snapshot, const gantry_buffer *record) {
    gantry_snapshot *view = gantry_snapshot_create(snapshot);
    bool matches = view != NULL;
    finding found;
    size_t at = 0;
    for (const char *path; matches && (path = next_finding(record, &at, &found));)
        matches = finds_same(view, path, &found);
    gantry_snapshot_release(view);
    return matches;
}

void gantry_snapshot_hash_record(const gantry_buffer *record, gantry_hash *hash) {
    finding found;
    uint32_t count = 0;
    for (size_t at = 0; next_finding(record, &at, &found); count += found.number == count)
        if (found.number == count && found.is_read) gantry_hash_add_field(hash, &found.digest, sizeof found.digest);
}
