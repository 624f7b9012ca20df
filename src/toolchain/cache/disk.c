/* An entry is the magic, its key, an artifact, and the digest of all that. */
#include "toolchain/cache/disk.h"

#include <string.h>

#include "base/numbers.h"
#include "toolchain/cache/trim.h"

typedef struct entry_header {
    char magic[8];
    gantry_digest key;
} entry_header;

const gantry_folder_place gantry_cache_place = {"GANTRY_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "gantry"};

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
    if (!entry.failed && entry.size <= gantry_min(GANTRY_MAX_BINARY_BYTES, gantry_cache_max_bytes()) &&
        gantry_private_folder_write(&gantry_cache_place, name, entry.data, entry.size))
        gantry_private_folder_touch(&gantry_cache_place, name);
    gantry_buffer_free(&entry);
    gantry_cache_trim();
}
