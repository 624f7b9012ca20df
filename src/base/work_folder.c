/* A folder is locked while it is in use. The system drops the lock when its holder dies, so one that can be locked is
 * abandoned. Such locks don't reach other nodes, so each node names its folders differently, and heeds only those. */
#include "base/work_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"

enum { PREFIX_BYTES = sizeof "gantry-01234567-", RANDOM_LETTERS = 6, OPEN_FOLDERS = 4 };
enum { OPEN_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

static void name_prefix(char prefix[PREFIX_BYTES]) {
    struct utsname host = {0};
    uname(&host);
    gantry_digest digest = gantry_digest_of(host.nodename, strlen(host.nodename));
    char text[GANTRY_DIGEST_TEXT_BYTES];
    gantry_digest_format(&digest, text);
    snprintf(prefix, PREFIX_BYTES, "gantry-%.8s-", text);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path) {
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void remove_if_abandoned(const char *path) {
    int folder = open(path, OPEN_FLAGS);
    if (folder < 0) return;
    struct stat status;
    if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && (status.st_mode & 0777) == 0700 &&
        flock(folder, LOCK_EX | LOCK_NB) == 0)
        remove_tree(path);
    close(folder);
}

static void remove_abandoned(const char *parent, const char *prefix) {
    DIR *listing = opendir(parent);
    if (!listing) return;
    char path[PATH_MAX];
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, prefix, PREFIX_BYTES - 1) == 0 &&
            strlen(entry->d_name) == PREFIX_BYTES - 1 + RANDOM_LETTERS &&
            snprintf(path, sizeof path, "%s/%s", parent, entry->d_name) < PATH_MAX)
            remove_if_abandoned(path);
    closedir(listing);
}

/* Until it is locked, another process may take a new folder for abandoned. That shows as ENOENT. */
static bool lock(gantry_work_folder *folder) {
    folder->descriptor = open(folder->path, OPEN_FLAGS);
    if (folder->descriptor < 0) return false;
    while (flock(folder->descriptor, LOCK_EX) != 0 && errno == EINTR) continue;
    if (access(folder->path, F_OK) == 0) return true;
    close(folder->descriptor);
    errno = ENOENT;
    return false;
}

gantry_status gantry_work_folder_make(gantry_work_folder *folder) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    char prefix[PREFIX_BYTES];
    name_prefix(prefix);
    remove_abandoned(parent, prefix);

    int error;
    for (;;) {
        snprintf(folder->path, sizeof folder->path, "%s%s/%sXXXXXX", *parent == '/' ? "" : "./", parent, prefix);
        bool made = mkdtemp(folder->path);
        if (made && lock(folder)) return GANTRY_OK;
        error = errno;
        if (made) rmdir(folder->path);
        if (!made || error != ENOENT) break;
    }
    folder->path[0] = '\0';
    return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, error, "cannot make a folder in %s to compile in: %s", parent,
                                 strerror(error));
}

const char *gantry_work_folder_name(const gantry_work_folder *folder, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%.*s", folder->path, GANTRY_WORK_NAME_BYTES - 1, name);
    return path;
}

gantry_status gantry_work_folder_write(const gantry_work_folder *folder, const char *name, const void *data,
                                       size_t size) {
    int file = -1;
    if (gantry_file_may_reach(size))
        file = openat(folder->descriptor, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written = file >= 0 && gantry_file_write_descriptor(file, data, size);
    if (file >= 0 && close(file) != 0) written = false;
    if (written) return GANTRY_OK;
    return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot write %s/%s: %s", folder->path, name, strerror(errno));
}

void gantry_work_folder_remove(gantry_work_folder *folder) {
    if (!folder->path[0]) return;
    remove_tree(folder->path);
    close(folder->descriptor);
    folder->path[0] = '\0';
}
