#include "base/file.h"
#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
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

static bool write_file(const char *path, int flags, const void *data, size_t size) {
    int descriptor = gantry_file_may_reach(size) ? open(path, O_WRONLY | O_CLOEXEC | flags, 0666) : -1;
    if (descriptor < 0) return false;
    bool is_written = gantry_file_write_descriptor(descriptor, data, size) && (!flags || fsync(descriptor) == 0);
    int error = errno;
    bool is_closed = close(descriptor) == 0;
    if (!is_written) errno = error;
    return is_written && is_closed;
}

gantry_status gantry_file_replace(const char *path, const void *data, size_t size) {
    char real[PATH_MAX], draft[PATH_MAX + 64];
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const char *place = realpath(path, real) ? real : path;
    snprintf(draft, sizeof draft, "%.*s.gantry-%d-%llx", (int)gantry_path_directory_length(place), place, (int)getpid(),
             (unsigned long long)gantry_clock_now());
    if (is_special ? write_file(path, 0, data, size)
                   : write_file(draft, O_CREAT | O_EXCL, data, size) && rename(draft, place) == 0)
        return GANTRY_OK;
    int error = errno;
    unlink(draft);
    return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, error, "cannot write %s: %s", path, strerror(error));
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
