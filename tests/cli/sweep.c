#include <string.h>

#include "base/file.h"
#include "cli/support/spawn.h"

#define MODEL "plan --registers 72 --static-bytes 1000 --barriers 1 --device cpu:h100"

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

TEST(each_cell_is_what_a_plan_gives) {
    gantry_buffer sweep = {0};
    gantry_buffer_append_text(&sweep, EXPECT_RUNS(MODEL " --sweep --json"));
    EXPECT_EQUAL(count_of(sweep.data, "group_size"), 10 * 10);
    EXPECT_CONTAINS(sweep.data, "[1024, 1, 1], \"scratch_bytes\": 231448, \"max_cooperative_groups\": 0,");
    for (const char *cell = sweep.data; (cell = strstr(cell, "{\"group_size\"")); cell++) {
        unsigned long long size = number_after(cell, "group_size"), scratch = number_after(cell, "scratch_bytes");
        const char *plan = EXPECT_RUNS(formatted(MODEL " --group-size %llu --scratch %llu --json", size, scratch));
        const char *answer = strstr(cell, "\"max_cooperative_groups\"");
        EXPECT_CONTAINS(plan, formatted("%.*s", (int)strcspn(answer, "}"), answer));
    }
    gantry_buffer_free(&sweep);
}

TEST(a_given_size_or_scratch_is_the_only_step) {
    const char *text = EXPECT_PRINTS(MODEL " --sweep --group-size 32x8 --scratch 64K --scratch-per-item 4 --json",
                                     "[32, 8, 1], \"scratch_bytes\": 66560, \"max_cooperative_groups\": 396,");
    EXPECT_EQUAL(count_of(text, "group_size"), 1);
    EXPECT_USAGE(MODEL " --sweep --range 64", "--range");
}

TEST(a_required_size_is_the_only_row) {
    test_write_file("k.ptx", ".version 8.0\n.target sm_90\n.entry k() .reqntid 16, 4 { ret; }");
    const char *text =
        EXPECT_PRINTS("plan k.ptx k --sweep --device cpu:h100", "registers         unknown", "      16x4    4224t█");
    EXPECT_EQUAL(count_of(text, "16x4"), 1);
}

TEST(a_person_gets_a_chart) {
    EXPECT_PRINTS(MODEL " --sweep", "     64K     96K    128K  231448\n", "       128     924r█   924r█", "132l▁\n");
}

TEST(the_svg_has_each_cell_and_escapes_names) {
    test_write_file("k.ptx", ".version 8.0\n.target sm_90\n.entry _Z1kIRfEvv() { ret; }");
    EXPECT_PRINTS("plan k.ptx k<float&> --svg k.svg --device cpu:h100", "Resident groups");
    gantry_buffer svg = {0};
    EXPECT_OK(gantry_file_read(path_of("k.svg"), 1 << 20, &svg));
    EXPECT_CONTAINS(svg.data, ">k&#60;float&#38;&#62;</text>");
    EXPECT_CONTAINS(svg.data, ">4224</text>");
    EXPECT_EQUAL(count_of(svg.data, "<rect"), 1 + 10 * 10);
    gantry_buffer_free(&svg);
    EXPECT_FAILS(MODEL " --svg absent/k.svg", "file_not_found", "absent/k.svg");
}
