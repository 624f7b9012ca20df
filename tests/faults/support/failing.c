#include "faults/support/failing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_bool armed, counting;
static atomic_long passes_left, live_blocks;
static failing_plan plan;
static _Atomic(const char *) victim;
static atomic_int victim_error;

void failing_start(long passes, failing_plan given) {
    victim = NULL;
    passes_left = passes;
    plan = given;
    counting = !plan.first;
    armed = true;
}

void failing_stop(void) {
    armed = false;
}

const char *failing_victim(int *error) {
    if (error) *error = victim_error;
    return victim;
}

long failing_live_blocks(void) {
    return live_blocks;
}

static bool is_due(const char *name, int error) {
    if (!armed) return false;
    if (!counting) counting = strcmp(name, plan.first) == 0;
    if (!counting || (plan.only && error != plan.only)) return false;
    long left = passes_left--;
    if (left > 0 || (left < 0 && plan.way != FAIL_FROM_THEN_ON)) return false;
    if (left == 0) {
        victim_error = error;
        victim = name;
    }
    errno = error;
    return true;
}

static bool fails(const char *name, int error) {
    if (!is_due(name, error)) return false;
    if (plan.way == KILL_PROCESS) raise(SIGKILL);
    return true;
}

static void *count(void *block) {
    live_blocks += block != NULL;
    return block;
}

/* CMakeLists.txt finds the names to wrap in the lines that begin with these macros. */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
#define WRAP_PLAINLY(name, type, parameters, arguments, error, failure)   \
    WRAP(name);                                                           \
    type __wrap_##name parameters {                                       \
        return fails(#name, error) ? (failure) : __real_##name arguments; \
    }

/* clang-format off */
WRAP_PLAINLY(fstat, int, (int file, struct stat *status), (file, status), EIO, -1)
WRAP_PLAINLY(stat, int, (const char *path, struct stat *status), (path, status), EIO, -1)
WRAP_PLAINLY(read, ssize_t, (int file, void *data, size_t bytes), (file, data, bytes), EIO, -1)
WRAP_PLAINLY(mkdir, int, (const char *path, mode_t mode), (path, mode), ENOSPC, -1)
WRAP_PLAINLY(renameat, int, (int from, const char *old, int to, const char *new), (from, old, to, new), ENOSPC, -1)
WRAP_PLAINLY(realpath, char *, (const char *path, char *resolved), (path, resolved), EIO, NULL)
WRAP_PLAINLY(opendir, DIR *, (const char *path), (path), EMFILE, NULL)
WRAP_PLAINLY(memfd_create, int, (const char *name, unsigned flags), (name, flags), EMFILE, -1)
WRAP_PLAINLY(mprotect, int, (void *start, size_t bytes, int access), (start, bytes, access), ENOMEM, -1)
WRAP_PLAINLY(pthread_create, int, (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
             (thread, attributes, run, argument), EAGAIN, EAGAIN)
WRAP_PLAINLY(posix_spawn, int, (pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                                const posix_spawnattr_t *attributes, char *const words[], char *const variables[]),
             (child, path, actions, attributes, words, variables), EAGAIN, EAGAIN)
/* clang-format on */

/* Names that come again let remembering/cc recognise a compile. */
WRAP(mkdtemp);
char *__wrap_mkdtemp(char *path) {
    if (fails("mkdtemp", ENOSPC)) return NULL;
    if (!getenv("REMEMBERED_COMPILES")) return __real_mkdtemp(path);
    char *digits = path + strlen(path) - strlen("XXXXXX");
    for (unsigned number = 0;; number++) {
        snprintf(digits, sizeof "XXXXXX", "%06u", number % 1000000);
        if (__real_mkdir(path, 0700) == 0) return path;
        if (errno != EEXIST) return NULL;
    }
}

WRAP(calloc);
void *__wrap_calloc(size_t number, size_t size) {
    return fails("calloc", ENOMEM) ? NULL : count(__real_calloc(number, size));
}

WRAP(realloc);
void *__wrap_realloc(void *block, size_t bytes) {
    if (fails("realloc", ENOMEM)) return NULL;
    return block ? __real_realloc(block, bytes) : count(__real_realloc(NULL, bytes));
}

WRAP(posix_memalign);
int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
    int error = fails("posix_memalign", ENOMEM) ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
    live_blocks += error == 0;
    return error;
}

WRAP(free);
void __wrap_free(void *block) {
    live_blocks -= block != NULL;
    __real_free(block);
}

WRAP(mmap);
void *__wrap_mmap(void *place, size_t bytes, int access, int flags, int file, off_t offset) {
    void *start = fails("mmap", ENOMEM) ? MAP_FAILED : __real_mmap(place, bytes, access, flags, file, offset);
    live_blocks += start != MAP_FAILED;
    return start;
}

WRAP(munmap);
int __wrap_munmap(void *start, size_t bytes) {
    live_blocks--;
    return __real_munmap(start, bytes);
}

WRAP(openat);
int __wrap_openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return fails("openat", flags & O_CREAT ? ENOSPC : EMFILE) ? -1 : __real_openat(folder, path, flags, mode);
}

WRAP(open);
int __wrap_open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return __wrap_openat(AT_FDCWD, path, flags, mode);
}

WRAP(write);
ssize_t __wrap_write(int file, const void *data, size_t bytes) {
    if (!is_due("write", ENOSPC)) return __real_write(file, data, bytes);
    __real_write(file, data, bytes / 2);
    if (plan.way == KILL_PROCESS) raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

/* The descriptor is closed even so. */
WRAP(close);
int __wrap_close(int file) {
    int result = __real_close(file);
    return fails("close", ENOSPC) ? -1 : result;
}
