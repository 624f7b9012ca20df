#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static gantry_status fail_too_large(const char *path, size_t max_bytes) {
    return GANTRY_FAIL(INVALID_PROGRAM, "%s is larger than the limit of %zu bytes", path, max_bytes);
}

gantry_status gantry_file_read_descriptor(int descriptor, const char *path, size_t max_bytes, gantry_buffer *content) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode)) return GANTRY_FAIL_WITH_CODE(FILE_NOT_FOUND, EISDIR, "%s is a folder", path);
    if ((uint64_t)status.st_size > max_bytes) return fail_too_large(path, max_bytes);

    /* The size is only a hint: a pipe has none, and a file may grow. */
    size_t start = content->size;
    for (size_t step = (size_t)status.st_size + 1;; step = 4096) {
        size_t before = content->size;
        char *room = gantry_buffer_extend(content, step);
        if (!room) return GANTRY_FAIL_MEMORY();
        ssize_t count = read(descriptor, room, step);
        gantry_buffer_truncate(content, before + (count > 0 ? (size_t)count : 0));
        if (count == 0) return GANTRY_OK;
        if (count < 0 && errno != EINTR)
            return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot read %s: %s", path, strerror(errno));
        if (content->size - start > max_bytes) return fail_too_large(path, max_bytes);
    }
}

gantry_status gantry_file_read(const char *path, size_t max_bytes, gantry_buffer *content) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 && gantry_file_error_is_systems(errno))
        return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot open %s: %s", path, strerror(errno));
    if (descriptor < 0)
        return GANTRY_FAIL_WITH_CODE(FILE_NOT_FOUND, errno, "cannot open %s: %s", path, strerror(errno));
    gantry_status status = gantry_file_read_descriptor(descriptor, path, max_bytes, content);
    close(descriptor);
    return status;
}

bool gantry_file_write_descriptor(int descriptor, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool gantry_file_may_reach(size_t size) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || size <= limit.rlim_cur) return true;
    errno = EFBIG;
    return false;
}

bool gantry_file_error_is_systems(int error) {
    return error == EMFILE || error == ENFILE || error == ENOMEM || error == EIO || error == ESTALE;
}

bool gantry_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

size_t gantry_path_directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}
