/* An entry is a header, the parts one after another, and the digest of all that. */
#include "toolchain/cache/disk.h"

#include <string.h>

#include "base/numbers.h"
#include "toolchain/cache/trim.h"

enum { FORMAT_VERSION = 1, MAX_ENTRY_BYTES = GANTRY_MAX_BINARY_BYTES };

typedef struct entry_header {
    char magic[8];
    uint32_t version, part_count;
    gantry_digest key;
    uint64_t part_bytes[GANTRY_PART_COUNT];
} entry_header;

const gantry_folder_place gantry_cache_place = {"GANTRY_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "gantry"};

static entry_header begin_header(const gantry_digest *key) {
    return (entry_header){
        .magic = GANTRY_CACHE_MAGIC, .version = FORMAT_VERSION, .part_count = GANTRY_PART_COUNT, .key = *key};
}

static bool unpack(const gantry_buffer *entry, const gantry_digest *key, gantry_compiled *compiled) {
    entry_header header, expected = begin_header(key);
    if (entry->size < sizeof header + sizeof(gantry_digest)) return false;
    memcpy(&header, entry->data, sizeof header);
    if (memcmp(&header, &expected, offsetof(entry_header, part_bytes)) != 0) return false;

    uint64_t end = sizeof header;
    for (int i = 0; i < GANTRY_PART_COUNT; i++) end = gantry_saturating_add(end, header.part_bytes[i]);
    if (end != entry->size - sizeof(gantry_digest)) return false;
    gantry_digest checksum = gantry_digest_of(entry->data, (size_t)end);
    if (memcmp(&checksum, entry->data + end, sizeof checksum) != 0) return false;

    const char *part = entry->data + sizeof header;
    for (int i = 0; i < GANTRY_PART_COUNT; part += header.part_bytes[i++]) {
        if (header.part_bytes[i]) gantry_buffer_append(&compiled->parts[i], part, (size_t)header.part_bytes[i]);
        if (compiled->parts[i].failed) return false;
    }
    return true;
}

static bool pack(const gantry_compiled *compiled, const gantry_digest *key, gantry_buffer *entry) {
    entry_header header = begin_header(key);
    for (int i = 0; i < GANTRY_PART_COUNT; i++) {
        if (compiled->parts[i].failed) return false;
        header.part_bytes[i] = compiled->parts[i].size;
    }
    gantry_buffer_append(entry, &header, sizeof header);
    for (int i = 0; i < GANTRY_PART_COUNT; i++)
        gantry_buffer_append(entry, compiled->parts[i].data, compiled->parts[i].size);
    gantry_digest checksum = gantry_digest_of(entry->data, entry->size);
    gantry_buffer_append(entry, &checksum, sizeof checksum);
    return !entry->failed && entry->size <= gantry_min(MAX_ENTRY_BYTES, gantry_cache_max_bytes());
}

bool gantry_disk_cache_load(const gantry_digest *key, gantry_compiled *compiled) {
    char name[GANTRY_DIGEST_TEXT_BYTES];
    gantry_digest_format(key, name);
    gantry_buffer entry = {0};
    bool found =
        gantry_private_folder_read(&gantry_cache_place, name, MAX_ENTRY_BYTES, &entry) && unpack(&entry, key, compiled);
    gantry_buffer_free(&entry);
    if (found) gantry_private_folder_touch(&gantry_cache_place, name);
    return found;
}

void gantry_disk_cache_store(const gantry_digest *key, const gantry_compiled *compiled) {
    char name[GANTRY_DIGEST_TEXT_BYTES];
    gantry_digest_format(key, name);
    gantry_buffer entry = {0};
    if (pack(compiled, key, &entry) && gantry_private_folder_write(&gantry_cache_place, name, entry.data, entry.size))
        gantry_private_folder_touch(&gantry_cache_place, name);
    gantry_buffer_free(&entry);
    gantry_cache_trim();
}
