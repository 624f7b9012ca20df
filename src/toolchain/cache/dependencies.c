#include "toolchain/cache/dependencies.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "model/facts.h"

/* One follows each path. The stamp saves reading the file, but differs between nodes that share a cache. */
typedef struct file_state {
    int64_t stamp[4];
    gantry_digest digest;
} file_state;

static const char *take_word(const char *at, gantry_buffer *word) {
    for (; *at && *at != ' ' && *at != '\n' && !(at[0] == '\\' && at[1] == '\n'); at++) {
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) at++;
        gantry_buffer_append(word, at, 1);
    }
    return at;
}

void gantry_dependencies_parse(const char *rule, const char *excepted, gantry_buffer *paths) {
    for (const char *at = rule + strcspn(rule, " "); *at && *at != '\n';) {
        size_t start = paths->size;
        at = take_word(at + (*at == '\\' ? 2 : 1), paths);
        if (paths->size > start && strncmp(paths->data + start, excepted, strlen(excepted)) != 0)
            gantry_buffer_append(paths, "", 1);
        else
            gantry_buffer_truncate(paths, start);
    }
}

static bool read_stamp(const char *path, file_state *state) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    *state =
        (file_state){.stamp = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec, (int64_t)status.st_ino, status.st_size}};
    return true;
}

static bool read_digest(const char *path, file_state *state) {
    gantry_buffer content = {0};
    bool is_read = gantry_file_read(path, GANTRY_MAX_SOURCE_BYTES, &content) == GANTRY_OK;
    state->digest = gantry_digest_of(content.data, content.size);
    gantry_buffer_free(&content);
    return is_read;
}

static bool record_file(const char *path, struct timespec started, gantry_buffer *recorded) {
    file_state state, after;
    if (!read_stamp(path, &state) || !read_digest(path, &state) || !read_stamp(path, &after)) return false;
    gantry_buffer_append(recorded, path, strlen(path) + 1);
    gantry_buffer_append(recorded, &state, sizeof state);
    return after.stamp[0] < started.tv_sec || (after.stamp[0] == started.tv_sec && after.stamp[1] <= started.tv_nsec);
}

bool gantry_dependencies_record(gantry_buffer *list, struct timespec started) {
    gantry_buffer recorded = {0};
    bool is_steady = !list->failed;
    for (size_t at = 0; is_steady && at < list->size; at += strlen(list->data + at) + 1)
        is_steady = record_file(list->data + at, started, &recorded);
    gantry_buffer_free(list);
    *list = recorded;
    return is_steady && !recorded.failed;
}

bool gantry_dependencies_hold(const gantry_buffer *recorded) {
    for (size_t at = 0; at < recorded->size; at += sizeof(file_state)) {
        const char *path = recorded->data + at;
        file_state then, now;
        at += strlen(path) + 1;
        if (at + sizeof then > recorded->size || !read_stamp(path, &now)) return false;
        memcpy(&then, recorded->data + at, sizeof then);
        if (memcmp(then.stamp, now.stamp, sizeof now.stamp) == 0) continue;
        if (!read_digest(path, &now) || memcmp(&then.digest, &now.digest, sizeof now.digest) != 0) return false;
    }
    return true;
}
