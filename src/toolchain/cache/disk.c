/* An entry is the magic, its key, an artifact, and the digest of all that. */
#include "toolchain/cache/disk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/numbers.h"
#include "toolchain/cache/claim.h"

typedef struct entry_header {
    char magic[8];
    gantry_digest key;
} entry_header;

const gantry_folder_place gantry_cache_place = {"GANTRY_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "gantry"};

/* ---- Keeping within the limits ----------------------------------------------------------------------------------- */

enum { MAX_ENTRIES = 10000, DEFAULT_MIB = 1024 };

typedef struct listed_entry {
    uint64_t used; /* in nanoseconds */
    uint64_t bytes;
    char name[GANTRY_DIGEST_TEXT_BYTES];
} listed_entry;

/* $GANTRY_CACHE_MAX_MIB, else the default. */
static uint64_t read_max_bytes(void) {
    const char *text = getenv("GANTRY_CACHE_MAX_MIB");
    bool is_number = text && *text && !text[strspn(text, "0123456789")];
    return gantry_saturating_multiply(is_number ? strtoull(text, NULL, 10) : DEFAULT_MIB, 1 << 20);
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
            uint64_t used = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
            listed_entry found = {used, (uint64_t)status.st_size, ""};
            memcpy(found.name, name, sizeof found.name);
            gantry_buffer_append(entries, &found, sizeof found);
        }
    }
}

static void remove_oldest(int folder, listed_entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, gantry_by_first_word);
    uint64_t bytes = 0, max_bytes = read_max_bytes();
    for (size_t i = count; i-- > 0;) {
        struct stat status;
        bytes = gantry_saturating_add(bytes, entries[i].bytes);
        if ((bytes > max_bytes || count - i > MAX_ENTRIES) &&
            gantry_private_folder_begins_with(folder, entries[i].name, GANTRY_CACHE_MAGIC, &status))
            unlinkat(folder, entries[i].name, 0);
    }
}

/* Deletes the entries that were used longest ago until the rest fit, and what killed processes left. It does what it
 * can, and never fails. */
static void trim(void) {
    DIR *listing = gantry_private_folder_list(&gantry_cache_place);
    if (!listing) return;
    gantry_buffer entries = {0};
    list_entries(listing, &entries);
    if (entries.size)
        remove_oldest(dirfd(listing), (listed_entry *)(void *)entries.data, entries.size / sizeof(listed_entry));
    gantry_buffer_free(&entries);
    closedir(listing);
}

/* ---- Entries ----------------------------------------------------------------------------------------------------- */

static bool unpack(const gantry_buffer *entry, const gantry_digest *key, gantry_artifact *artifact) {
    entry_header header = {GANTRY_CACHE_MAGIC, *key};
    if (entry->size < sizeof header + sizeof(gantry_digest) || memcmp(entry->data, &header, sizeof header) != 0 ||
        !gantry_digest_is_at_end(entry->data, entry->size))
        return false;
    gantry_source bytes = {"the cache", entry->data + sizeof header, .size = entry->size - sizeof header};
    return gantry_artifact_decode(&bytes, artifact) == GANTRY_OK;
}

bool gantry_disk_cache_load(const gantry_digest *key, gantry_artifact *artifact) {
    char name[GANTRY_DIGEST_TEXT_BYTES];
    gantry_digest_format(key, name);
    gantry_buffer entry = {0};
    bool found = gantry_private_folder_read(&gantry_cache_place, name, GANTRY_MAX_BINARY_BYTES, &entry) &&
                 unpack(&entry, key, artifact);
    gantry_buffer_free(&entry);
    if (found) gantry_private_folder_touch(&gantry_cache_place, name);
    return found;
}

void gantry_disk_cache_store(const gantry_digest *key, const gantry_artifact *artifact) {
    char name[GANTRY_DIGEST_TEXT_BYTES];
    gantry_digest_format(key, name);
    gantry_buffer entry = {0};
    gantry_buffer_append(&entry, &(entry_header){GANTRY_CACHE_MAGIC, *key}, sizeof(entry_header));
    gantry_artifact_encode(artifact, &entry);
    gantry_digest checksum = gantry_digest_of(entry.data, entry.size);
    gantry_buffer_append(&entry, &checksum, sizeof checksum);
    if (!entry.failed && entry.size <= gantry_min(GANTRY_MAX_BINARY_BYTES, read_max_bytes()) &&
        gantry_private_folder_write(&gantry_cache_place, name, entry.data, entry.size))
        gantry_private_folder_touch(&gantry_cache_place, name);
    gantry_buffer_free(&entry);
    trim();
}
