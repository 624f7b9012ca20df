#include "toolchain/cache/trim.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/numbers.h"
#include "toolchain/cache/claim.h"
#include "toolchain/cache/disk.h"

typedef struct entry {
    struct timespec used;
    uint64_t bytes;
    char name[GANTRY_DIGEST_TEXT_BYTES];
} entry;

uint64_t gantry_cache_max_bytes(void) {
    const char *text = getenv("GANTRY_CACHE_MAX_MIB");
    bool is_number = text && *text && !text[strspn(text, "0123456789")];
    return gantry_saturating_multiply(is_number ? strtoull(text, NULL, 10) : GANTRY_DEFAULT_CACHE_MIB, 1 << 20);
}

/* Whoever is using such a file holds a lock on it. */
static void remove_if_abandoned(int folder, const char *name) {
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return;
    if (flock(file, LOCK_SH | LOCK_NB) == 0) unlinkat(folder, name, 0);
    close(file);
}

static void list_entries(DIR *listing, gantry_buffer *entries) {
    for (const struct dirent *file; (file = readdir(listing));) {
        const char *name = file->d_name;
        struct stat status;
        if (gantry_private_folder_is_partial(name) || gantry_private_folder_is_named(name, GANTRY_CLAIM_SUFFIX)) {
            remove_if_abandoned(dirfd(listing), name);
        } else if (gantry_private_folder_is_named(name, "") &&
                   fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
            entry found = {status.st_mtim, (uint64_t)status.st_size, ""};
            memcpy(found.name, name, sizeof found.name);
            gantry_buffer_append(entries, &found, sizeof found);
        }
    }
}

static int compare_newest_first(const void *first, const void *second) {
    const struct timespec *a = &((const entry *)first)->used, *b = &((const entry *)second)->used;
    if (a->tv_sec != b->tv_sec) return a->tv_sec > b->tv_sec ? -1 : 1;
    return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

static void remove_oldest(int folder, entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, compare_newest_first);
    uint64_t bytes = 0, max_bytes = gantry_cache_max_bytes();
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        bytes = gantry_saturating_add(bytes, entries[i].bytes);
        if ((bytes > max_bytes || i >= GANTRY_MAX_CACHE_ENTRIES) &&
            gantry_private_folder_begins_with(folder, entries[i].name, GANTRY_CACHE_MAGIC, &status))
            unlinkat(folder, entries[i].name, 0);
    }
}

void gantry_cache_trim(void) {
    DIR *listing = gantry_private_folder_list(&gantry_cache_place);
    if (!listing) return;
    gantry_buffer entries = {0};
    list_entries(listing, &entries);
    if (entries.size) remove_oldest(dirfd(listing), (entry *)(void *)entries.data, entries.size / sizeof(entry));
    gantry_buffer_free(&entries);
    closedir(listing);
}
