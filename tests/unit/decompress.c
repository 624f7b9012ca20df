#include "base/decompress.h"

#include "base/library.h"
#include "support/test.h"

static gantry_buffer expanded;

static gantry_status expand(gantry_compression method, const char *data, size_t size, uint64_t expanded_size) {
    gantry_buffer_free(&expanded);
    gantry_buffer_append_text(&expanded, "kept ");
    return gantry_decompress(&(gantry_compressed){"k.bin", method, data, size, expanded_size}, 1 << 30, &expanded);
}

/* The data is "abc", stored as it is. */
static void expect_exact(gantry_compression method, const char *library, const char *data, size_t size) {
    char problem[256];
    if (!gantry_library_open(library, problem, sizeof problem)) test_skip(library);
    EXPECT_OK(expand(method, data, size, 3));
    EXPECT_TEXT(expanded.data, "kept abc");
    EXPECT_ERROR(expand(method, data, size, 2), "invalid_program", "k.bin is damaged");
    EXPECT_ERROR(expand(method, data, size, 4), "invalid_program", "k.bin is damaged");
    EXPECT_ERROR(expand(method, data, size - 1, 3), "invalid_program", "k.bin is damaged");
    EXPECT_TEXT(expanded.data, "kept ");
    EXPECT_ERROR(expand(method, data, size, 1 << 30), "invalid_program", "k.bin is damaged");
    EXPECT(expanded.capacity < 1000);
    EXPECT_ERROR(expand(method, data, size, UINT64_MAX), "invalid_program", "past the limit");
}

TEST(zstd) {
    expect_exact(GANTRY_COMPRESSION_ZSTD, "libzstd.so.1", "\50\265\57\375\40\3\31\0\0abc", 12);
}

TEST(lz4) {
    expect_exact(GANTRY_COMPRESSION_LZ4, "liblz4.so.1", "\60abc", 4);
}

TEST(zlib) {
    expect_exact(GANTRY_COMPRESSION_ZLIB, "libz.so.1", "\170\1\1\3\0\374\377abc\2\115\1\47", 14);
}
