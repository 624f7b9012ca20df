#include "formats/amd/offload_bundle.h"

#include <endian.h>

#include "support/damage.h"

#define AMD "hipv4-amdgcn-amd-amdhsa--"

static gantry_buffer bundle, chosen;

/* Each entry's code is its own id. */
static void make_bundle(const char *const *ids) {
    uint64_t count = 0;
    while (ids[count]) count++;
    gantry_buffer_free(&bundle);
    gantry_buffer_append_text(&bundle, "__CLANG_OFFLOAD_BUNDLE__");
    gantry_buffer_append(&bundle, &count, sizeof count);
    for (; *ids; ids++) {
        uint64_t entry[3] = {bundle.size + sizeof entry, strlen(*ids), strlen(*ids)};
        gantry_buffer_append(&bundle, entry, sizeof entry);
        gantry_buffer_append_text(&bundle, *ids);
    }
}

static gantry_status extract(const char *device) {
    gantry_buffer_free(&chosen);
    return gantry_offload_bundle_extract(&(gantry_source){"k.co", bundle.data, .size = bundle.size}, device, &chosen);
}

#define EXPECT_CHOICE(device, id) (EXPECT_OK(extract(device)), EXPECT_TEXT(gantry_buffer_text(&chosen), id))

TEST(the_closest_fit_is_chosen) {
    make_bundle((const char *[]){"host-x86_64-unknown-linux-gnu-", AMD "gfx90a", AMD "gfx90a:xnack+",
                                 AMD "gfx11-generic", AMD "gfx1100", AMD "gfx942:sramecc+:xnack-",
                                 "hip-amdgcn-amd-amdhsa-gfx906", NULL});
    EXPECT_CHOICE(NULL, AMD "gfx90a");
    EXPECT_CHOICE("gfx90a:sramecc+:xnack-", AMD "gfx90a");
    EXPECT_CHOICE("gfx90a:sramecc+:xnack+", AMD "gfx90a:xnack+");
    EXPECT_CHOICE("gfx942", AMD "gfx942:sramecc+:xnack-");
    EXPECT_CHOICE("gfx1100", AMD "gfx1100");
    EXPECT_CHOICE("gfx1151", AMD "gfx11-generic");
    EXPECT_CHOICE("gfx942:sramecc+:xnack-", AMD "gfx942:sramecc+:xnack-");
    EXPECT_CHOICE("gfx906:sramecc-:xnack-", "hip-amdgcn-amd-amdhsa-gfx906");
    EXPECT_ERROR(extract("gfx942:sramecc+:xnack+"), "unsupported", "has code for gfx90a, gfx90a:xnack+, ",
                 "none for gfx942:sramecc+:xnack+");
    EXPECT_ERROR(extract("gfx110"), "unsupported");
}

TEST(other_files_are_told_apart) {
    make_bundle((const char *[]){"host-x86_64-unknown-linux-gnu-", NULL});
    EXPECT_ERROR(extract(NULL), "invalid_program", "no code for an AMD GPU");
    memcpy(bundle.data, "CCOB", 4);
    EXPECT_ERROR(extract(NULL), "unsupported", "compressed");
    memcpy(bundle.data, "\177ELF", 4);
    EXPECT_CHOICE("gfx90a", "");
}

static gantry_status read_damaged(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)arena, (void)facts;
    gantry_buffer_free(&chosen);
    return gantry_offload_bundle_extract(source, NULL, &chosen);
}

static void append_half_words(gantry_buffer *buffer, const uint16_t *words, size_t count) {
    gantry_buffer_append(buffer, words, count * sizeof *words);
}

/* The first version, by zlib, which today's clang doesn't write. The data is one stored block and its checksum. */
TEST(an_old_compressed_bundle) {
    make_bundle((const char *[]){AMD "gfx90a", NULL});
    gantry_buffer plain = bundle;
    uint16_t size = (uint16_t)plain.size;
    uint32_t sum = 1, sum_of_sums = 0;
    for (size_t i = 0; i < size; i++) sum += (uint8_t)plain.data[i], sum_of_sums += sum;
    bundle = (gantry_buffer){0};
    gantry_buffer_append_text(&bundle, "CCOB");
    append_half_words(&bundle, (const uint16_t[]){1, 0, size, 0, 0, 0, 0, 0}, 8);
    gantry_buffer_append_text(&bundle, "\170\1\1");
    append_half_words(&bundle, (const uint16_t[]){size, (uint16_t)~size}, 2);
    gantry_buffer_append(&bundle, plain.data, size);
    append_half_words(&bundle, (const uint16_t[]){htobe16((uint16_t)(sum_of_sums % 65521)), htobe16((uint16_t)sum)}, 2);
    gantry_buffer_free(&plain);
    EXPECT_CHOICE("gfx90a", AMD "gfx90a");
    EXPECT_EQUAL(damage_truncate(read_damaged, bundle.data, bundle.size), strlen("CCOB"));
}

TEST(damage_is_refused) {
    make_bundle((const char *[]){AMD "gfx90a", AMD "gfx1100", NULL});
    EXPECT_EQUAL(damage_truncate(read_damaged, bundle.data, bundle.size), strlen("__CLANG_OFFLOAD_BUNDLE__"));
    EXPECT(damage_mutate(read_damaged, bundle.data, bundle.size, 5000) < 5000);
}
