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
    gantry_seen_file **files;
} file_table;

struct gantry_snapshot {
    atomic_size_t references;
    pthread_mutex_t lock; /* guards all that follows */
    gantry_arena arena;
    file_table by_path, by_stamp;
    size_t bytes;
};

gantry_snapshot *gantry_snapshot_create(void) {
    gantry_snapshot *snapshot = gantry_heap_allocate(1, sizeof *snapshot);
    if (!snapshot) return NULL;
    atomic_init(&snapshot->references, 1);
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
    return gantry_name_index_find(&table->keys, key, length, &number) ? table->files[number] : NULL;
}

static gantry_status add(gantry_arena *arena, file_table *table, const void *key, size_t length,
                         gantry_seen_file *file) {
    const char *kept = gantry_arena_copy(arena, key, length);
    gantry_seen_file **files = gantry_arena_grow(arena, table->files, table->keys.count, sizeof(gantry_seen_file *));
    if (!kept || !files) return GANTRY_FAIL_MEMORY();
    table->files = files;
    files[table->keys.count] = file;
    uint32_t number;
    return gantry_name_index_add(&table->keys, arena, kept, length, &number);
}

static gantry_status examine(const char *path, gantry_seen_file *file) {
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
    GANTRY_TRY(examine(path, &seen));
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

static gantry_status keep(gantry_snapshot *snapshot, const char *path, const gantry_buffer *content,
                          gantry_seen_file *file) {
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
    gantry_status status = GANTRY_OK;
    pthread_mutex_lock(&snapshot->lock);
    if (!file->data) status = gantry_file_read(path, max_bytes, &content);
    if (!file->data && status == GANTRY_OK)
        status = keep(snapshot, path, &content, snapshot->by_stamp.files[file->number]);
    pthread_mutex_unlock(&snapshot->lock);
    gantry_buffer_free(&content);
    return status;
}

void gantry_snapshot_hash(gantry_snapshot *snapshot, gantry_hash *hash) {
    pthread_mutex_lock(&snapshot->lock);
    for (uint32_t i = 0; i < snapshot->by_stamp.keys.count; i++) {
        const gantry_seen_file *file = snapshot->by_stamp.files[i];
        if (file->data) gantry_hash_add_field(hash, &file->digest, sizeof file->digest);
    }
    pthread_mutex_unlock(&snapshot->lock);
}
