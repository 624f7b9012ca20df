#include "formats/elf/line_table.h"

#include <string.h>

#include "base/heap.h"
#include "base/numbers.h"
#include "support/test.h"

/* clang-format off */
static const unsigned char unit[] = {
    79, 0, 0, 0, 4, 0, 38, 0, 0, 0,                            /* its length, the version, the header's length */
    1, 1, 1, (unsigned char)-5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,
    'l', 'i', 'b', 0, 0, 'a', '.', 'c', 0, 0, 0, 0, 'b', '.', 'h', 0, 1, 0, 0, 0,
    0, 9, 2, 0, 0x10, 0, 0, 0, 0, 0, 0,                        /* at 0x1000 */
    3, 0xc7, 0x01, 5, 0x81, 0x01, 1,                           /* line 200, with a column */
    13 + 3 * 14 + 7,                                           /* 3 bytes and 2 lines on */
    4, 2, 3, 0x76, 8, 9, 0, 1, 1,                              /* b.h, 10 lines back, 17 and 256 bytes on */
    2, 0x80, 0x01, 6, 0, 1, 1};                                /* the end, 128 bytes on */
/* clang-format on */

static gantry_line_table read_table(const void *data, size_t size, gantry_arena *arena) {
    gantry_elf_section section = {.name = ".debug_line", .data = data, .size = size};
    gantry_line_table table;
    EXPECT_OK(gantry_line_table_read(&(gantry_elf_file){.sections = &section, .section_count = 1}, arena, &table));
    return table;
}

TEST(each_unit_has_its_own_files) {
    static const gantry_line_row rows[] = {{0x1000, 1, 200}, {0x1003, 1, 202}, {0x1114, 2, 192}, {0x1194, 0, 0}};
    char twice[2 * sizeof unit];
    memcpy(twice, unit, sizeof unit);
    memcpy(twice + sizeof unit, unit, sizeof unit);
    gantry_arena arena = {0};
    gantry_line_table table = read_table(twice, sizeof twice, &arena);
    EXPECT(table.row_count == 2 * GANTRY_COUNT_OF(rows) && table.file_count == 4);
    EXPECT(memcmp(table.rows, rows, sizeof rows) == 0);
    EXPECT_TEXT(table.files[0], "a.c");
    EXPECT_TEXT(table.files[1], "lib/b.h");
    EXPECT(table.rows[4].file == 3 && table.rows[4].line == 200 && table.rows[6].file == 4);
    gantry_arena_free(&arena);
}

TEST(a_damaged_table_names_no_file_that_it_lacks) {
    for (size_t size = 1; size <= sizeof unit; size++) {
        for (size_t bit = 0; bit < 8 * size; bit++) {
            unsigned char *copy = gantry_heap_allocate(size, 1);
            memcpy(copy, unit, size);
            copy[bit / 8] ^= (unsigned char)(1U << bit % 8);
            gantry_arena arena = {0};
            gantry_line_table table = read_table(copy, size, &arena);
            for (uint32_t i = 0; i < table.row_count; i++) EXPECT(table.rows[i].file <= table.file_count);
            gantry_arena_free(&arena);
            gantry_heap_free(copy);
        }
    }
}
