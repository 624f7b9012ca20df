#include "formats/text/skim.h"

#include "support/damage.h"

static gantry_skim_token next_header_slowly(gantry_skimmer *skimmer) {
    for (;;) {
        gantry_skim_token token = gantry_skimmer_next(skimmer);
        if (token.kind == GANTRY_SKIM_END || token.kind == GANTRY_SKIM_HEADER || token.kind == GANTRY_SKIM_COMPUTED)
            return token;
    }
}

static size_t header_count;

static gantry_status compare_ways(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)arena, (void)facts;
    gantry_skimmer quick;
    EXPECT_OK(gantry_skimmer_begin(&quick, source->data, source->size));
    gantry_skimmer slow = quick;
    for (header_count = 0;; header_count++) {
        gantry_skim_token token = gantry_skimmer_next_header(&quick), expected = next_header_slowly(&slow);
        EXPECT(token.kind == expected.kind && token.text == expected.text && token.length == expected.length);
        if (token.kind == GANTRY_SKIM_END) break;
    }
    gantry_skimmer_free(&quick);
    return GANTRY_OK;
}

/* A header that the quick way missed would let the cache serve stale code. */
TEST(skipping_plain_code_misses_no_header) {
    static const char text[] =
        " /* a */ %:include <a.h>\r\nx = y % 2; # include <no.h>\n\t#include \"b.h\" // c \\\n d\n"
        "u8R\"t(\n#include <no.h>)t\" '\"' 1'0 a_b/c\n#if __has_include(<c.h>)\nz\n #include D";
    EXPECT(damage_read(compare_ways, text, sizeof text - 1, 0, 0));
    EXPECT_EQUAL(header_count, 4);
    damage_truncate(compare_ways, text, sizeof text - 1);
    damage_mutate(compare_ways, text, sizeof text - 1, 20000);
}
