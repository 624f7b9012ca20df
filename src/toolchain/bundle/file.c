#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "toolchain/bundle/bundle.h"

/* It also stands for all that a program's code and the library know of each other: the launch header, the entry
 * points, the grid state and the CPU's services. Changing one of those needs a new version, and a way to run the old.
 */
enum { VERSION = 1 };

typedef struct file_header {
    char magic[8];
    uint32_t version, format;
} file_header;

void gantry_bundle_begin(gantry_format format, const char *targets, gantry_buffer *file) {
    file_header header = {.version = VERSION, .format = format};
    memcpy(header.magic, gantry_formats[GANTRY_FORMAT_BUNDLE].magic[0], sizeof header.magic);
    gantry_buffer_append(file, &header, sizeof header);
    gantry_buffer_append(file, targets, strlen(targets) + 1);
}

gantry_status gantry_bundle_finish(gantry_buffer *file) {
    gantry_digest checksum = gantry_digest_of(file->data, file->size);
    gantry_buffer_append(file, &checksum, sizeof checksum);
    if (file->size <= GANTRY_MAX_BINARY_BYTES) return gantry_buffer_check(file);
    return GANTRY_FAIL(INVALID_PROGRAM, "the bundle is larger than the limit of %d bytes", GANTRY_MAX_BINARY_BYTES);
}

gantry_status gantry_bundle_open(const gantry_source *file, gantry_bundle *bundle) {
    file_header header;
    if (file->size < sizeof header + sizeof(gantry_digest))
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is damaged: it is cut short", file->path);
    memcpy(&header, file->data, sizeof header);
    if (memcmp(header.magic, gantry_formats[GANTRY_FORMAT_BUNDLE].magic[0], sizeof header.magic) != 0)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is not a bundle", file->path);
    if (!gantry_digest_is_at_end(file->data, file->size))
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is damaged: its checksum is wrong", file->path);
    if (header.version > VERSION)
        return GANTRY_FAIL(UNSUPPORTED, "%s is a bundle of version %" PRIu32 ", and this Gantry reads up to %d",
                           file->path, header.version, VERSION);

    const char *targets = file->data + sizeof header, *end = file->data + file->size - sizeof(gantry_digest);
    const char *nul = memchr(targets, '\0', (size_t)(end - targets));
    if (!nul || !header.version || header.format >= GANTRY_FORMAT_COUNT || !gantry_formats[header.format].is_source)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is damaged: its header is malformed", file->path);
    *bundle =
        (gantry_bundle){(gantry_format)header.format, targets, {file->path, nul + 1, .size = (size_t)(end - nul - 1)}};
    return GANTRY_OK;
}
