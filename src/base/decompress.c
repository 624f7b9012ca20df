#include "base/decompress.h"

#include <inttypes.h>
#include <limits.h>

#include "base/library.h"
#include "base/numbers.h"

typedef union library_function {
    size_t (*zstd)(void *to, size_t room, const void *from, size_t size);
    int (*lz4)(const char *from, char *to, int size, int room);
    int (*zlib)(void *to, unsigned long *room, const void *from, unsigned long size);
} library_function;

static const struct method {
    const char *name, *library, *function;
    uint32_t max_ratio; /* that the format can reach, so a few damaged bytes can't ask for much memory */
} methods[] = {
    [GANTRY_COMPRESSION_ZSTD] = {"zstd", "libzstd.so.1", "ZSTD_decompress", 32768},
    [GANTRY_COMPRESSION_LZ4] = {"LZ4", "liblz4.so.1", "LZ4_decompress_safe", 255},
    [GANTRY_COMPRESSION_ZLIB] = {"zlib", "libz.so.1", "uncompress", 1032},
};

static gantry_status find_function(const char *path, const struct method *method, library_function *function) {
    char problem[256] = "it lacks the function that decompresses";
    void *library = gantry_library_open(method->library, problem, sizeof problem);
    gantry_symbol symbol = {method->function, 0, true};
    if (library && !gantry_library_resolve(library, &symbol, 1, function)) return GANTRY_OK;
    return GANTRY_FAIL(UNSUPPORTED, "%s is compressed with %s, so reading it needs %s: %s", path, method->name,
                       method->library, problem);
}

/* Each library's code for an error differs from every size that it could have been asked for. */
static bool expand(library_function function, const gantry_compressed *from, char *to) {
    unsigned long size = from->expanded_size;
    switch (from->method) {
    case GANTRY_COMPRESSION_ZSTD: return function.zstd(to, size, from->data, from->size) == size;
    case GANTRY_COMPRESSION_LZ4: return function.lz4(from->data, to, (int)from->size, (int)size) == (int)size;
    case GANTRY_COMPRESSION_ZLIB:
        return function.zlib(to, &size, from->data, from->size) == 0 && size == from->expanded_size;
    }
    return false;
}

gantry_status gantry_decompress(const gantry_compressed *compressed, size_t max_bytes, gantry_buffer *expanded) {
    const struct method *method = &methods[compressed->method];
    uint64_t size = compressed->expanded_size;
    if (size > max_bytes)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s expands to %" PRIu64 " bytes, past the limit of %zu", compressed->path,
                           size, max_bytes);
    if (compressed->size <= INT_MAX && size <= gantry_saturating_multiply(compressed->size, method->max_ratio)) {
        library_function function;
        GANTRY_TRY(find_function(compressed->path, method, &function));
        char *room = gantry_buffer_extend(expanded, size);
        if (!room) return GANTRY_FAIL_MEMORY();
        if (expand(function, compressed, room)) return GANTRY_OK;
        gantry_buffer_truncate(expanded, expanded->size - size);
    }
    return GANTRY_FAIL(INVALID_PROGRAM, "%s is damaged: its %s data doesn't expand to the %" PRIu64 " bytes it states",
                       compressed->path, method->name, size);
}
