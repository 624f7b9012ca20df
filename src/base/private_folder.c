#include "base/private_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"

enum { FOLDER_MODE = 0700, FILE_MODE = 0600, TEMPORARY_NAME_BYTES = 80 };

static const char partial_prefix[] = "partial-";

bool gantry_private_folder_find(const gantry_folder_place *place, gantry_buffer *path) {
    const char *own = secure_getenv(place->variable);
    const char *xdg = secure_getenv(place->xdg_variable);
    const char *home = secure_getenv("HOME");
    if (own && own[0])
        gantry_buffer_append_text(path, own);
    else if (xdg && xdg[0] == '/') /* XDG says to ignore a relative path */
        gantry_buffer_format(path, "%s/%s", xdg, place->name);
    else if (home && home[0])
        gantry_buffer_format(path, "%s/%s/%s", home, place->xdg_default, place->name);
    return path->size > 0 && !path->failed;
}

/* Asking the descriptor, not the path, leaves no moment in which to swap the file. An access list that lets another
 * user write shows in the group's bits. */
static bool is_private(int descriptor, struct stat *status) {
    return fstat(descriptor, status) == 0 && status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Most of these fail because the folder exists. Opening the last one tells whether it all worked. */
static void make_folders(char *path) {
    for (char *slash = path + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, FOLDER_MODE);
    }
    mkdir(path, FOLDER_MODE);
}

int gantry_private_folder_open(const gantry_folder_place *place, bool create) {
    gantry_buffer path = {0};
    int folder = -1;
    if (gantry_private_folder_find(place, &path)) {
        if (create) make_folders(path.data);
        folder = open(path.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    gantry_buffer_free(&path);

    struct stat status;
    if (folder < 0 || is_private(folder, &status)) return folder;
    close(folder);
    errno = EPERM;
    return -1;
}

bool gantry_private_folder_read(const gantry_folder_place *place, const char *name, size_t max_bytes,
                                gantry_buffer *content) {
    int folder = gantry_private_folder_open(place, false);
    if (folder < 0) return false;
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC); /* a pipe would block here */
    close(folder);
    if (file < 0) return false;

    struct stat status;
    bool done = is_private(file, &status) && S_ISREG(status.st_mode) && (uint64_t)status.st_size <= max_bytes &&
                gantry_file_read_descriptor(file, name, max_bytes, content) == GANTRY_OK;
    close(file);
    return done;
}

/* The clock tells apart processes that have the same id in different containers or on different hosts. */
static void name_temporary(char name[TEMPORARY_NAME_BYTES]) {
    static atomic_uint serial;
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(name, TEMPORARY_NAME_BYTES, "%s%ld-%u-%lld-%ld", partial_prefix, (long)getpid(),
             atomic_fetch_add(&serial, 1), (long long)now.tv_sec, now.tv_nsec);
}

static bool replace_file(int folder, const char *name, const void *data, size_t size) {
    char temporary[TEMPORARY_NAME_BYTES];
    name_temporary(temporary);
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    if (file < 0) return false;
    flock(file, LOCK_EX | LOCK_NB);
    bool written = gantry_file_write_descriptor(file, data, size);
    bool closed = close(file) == 0; /* NFS reports a full disk only now */
    if (written && closed && renameat(folder, temporary, folder, name) == 0) return true;
    unlinkat(folder, temporary, 0);
    return false;
}

bool gantry_private_folder_write(const gantry_folder_place *place, const char *name, const void *data, size_t size) {
    if (!gantry_file_may_reach(size)) return false;
    int folder = gantry_private_folder_open(place, true);
    if (folder < 0) return false;
    bool done = replace_file(folder, name, data, size);
    close(folder);
    return done;
}

bool gantry_private_folder_append(const gantry_folder_place *place, const char *name, const void *data, size_t size) {
    int folder = gantry_private_folder_open(place, true);
    if (folder < 0) return false;
    int file = openat(folder, name, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, FILE_MODE);
    close(folder);
    if (file < 0) return false;

    struct stat status;
    bool written = is_private(file, &status) && S_ISREG(status.st_mode) &&
                   gantry_file_may_reach((size_t)status.st_size + size) &&
                   gantry_file_write_descriptor(file, data, size);
    return close(file) == 0 && written;
}

DIR *gantry_private_folder_list(const gantry_folder_place *place) {
    int folder = gantry_private_folder_open(place, false);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (folder >= 0 && !listing) close(folder);
    return listing;
}

bool gantry_private_folder_is_named(const char *name, const char *suffix) {
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == GANTRY_DIGEST_TEXT_BYTES - 1 && strcmp(name + digits, suffix) == 0;
}

bool gantry_private_folder_begins_with(int folder, const char *name, const char *magic, struct stat *status) {
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    char start[32];
    size_t length = strlen(magic);
    bool found = fstat(file, status) == 0 && S_ISREG(status->st_mode) &&
                 read(file, start, sizeof start) >= (ssize_t)length && memcmp(start, magic, length) == 0;
    close(file);
    return found;
}

bool gantry_private_folder_is_partial(const char *name) {
    if (strncmp(name, partial_prefix, strlen(partial_prefix)) != 0) return false;
    int dashes = 0;
    for (name += strlen(partial_prefix); *name == '-' || (*name >= '0' && *name <= '9'); name++) dashes += *name == '-';
    return !*name && dashes == 3;
}

void gantry_private_folder_touch(const gantry_folder_place *place, const char *name) {
    int folder = gantry_private_folder_open(place, false);
    if (folder < 0) return;
    /* The system's own stamps are too coarse to order quick uses. */
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW);
    close(folder);
}
