#include "base/hash.h"

#include <stdbool.h>
#include <string.h>

#include "base/numbers.h"
#include "support/test.h"

static uint8_t pattern[1000];

static void fill_pattern(void) {
    for (size_t i = 0; i < sizeof pattern; i++) pattern[i] = (uint8_t)(i % 251);
}

static bool same(gantry_digest a, gantry_digest b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

/* From Python: hashlib.blake2b(bytes(i % 251 for i in range(size)), digest_size=32).hexdigest() */
TEST(digests_match_hashlib) {
    static const struct {
        size_t size;
        const char *digest;
    } known[] = {
        {0, "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8"},
        {1, "03170a2e7597b7b7e3d84c05391d139a62b157e78786d8c082f29dcf4c111314"},
        {127, "f2fe67ff342e21b8f45e8f2e0bcd1d9243245d50ee6c78042e9c491388791c72"},
        {128, "c3582f71ebb2be66fa5dd750f80baae97554f3b015663c8be377cfcb2488c1d1"},
        {129, "f7f3c46ba2564ff4c4c162da1f5b605f9f1c4aa6a20652a9f9a337c1a2f5b9c9"},
        {256, "582f782226018ec33076bd8d1c42413530ac7e1126260ffc0f306ba3befc3f24"},
        {257, "227e15ed64ee8e93eb7bc53828f76eed974f2c4ab1408c3d08f212b7f8d69904"},
        {1000, "b372d0608f720c8c3dd41e9c8eecb10143b41abe520b616607e754bf79c08331"},
    };
    fill_pattern();
    for (size_t i = 0; i < GANTRY_COUNT_OF(known); i++) {
        char text[GANTRY_DIGEST_TEXT_BYTES];
        gantry_digest digest = gantry_digest_of(pattern, known[i].size);
        gantry_digest_format(&digest, text);
        EXPECT_TEXT(text, known[i].digest);
    }
}

TEST(input_may_be_split_anywhere) {
    enum { SIZE = 640 };
    fill_pattern();
    for (size_t split = 0; split <= SIZE; split++) {
        gantry_hash hash;
        gantry_hash_begin(&hash);
        gantry_hash_add(&hash, pattern, split);
        gantry_hash_add(&hash, pattern + split, SIZE - split);
        EXPECT(same(gantry_hash_finish(&hash), gantry_digest_of(pattern, SIZE)));
    }
}

static gantry_digest digest_pair(const char *first, const char *second) {
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add_text(&hash, first);
    gantry_hash_add_text(&hash, second);
    return gantry_hash_finish(&hash);
}

TEST(fields_keep_their_boundaries) {
    EXPECT(!same(digest_pair("ab", "c"), digest_pair("a", "bc")));
    EXPECT(!same(digest_pair("", NULL), digest_pair(NULL, "")));
}
