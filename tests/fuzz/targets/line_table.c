#include "formats/elf/line_table.h"
#include "fuzz/harness.h"
#include "support/test.h"

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)facts;
    gantry_elf_file file;
    gantry_line_table table;
    GANTRY_TRY(gantry_elf_open(source, arena, &file));
    GANTRY_TRY(gantry_line_table_read(&file, arena, &table));
    for (uint32_t i = 0; i < table.row_count; i++) EXPECT(table.rows[i].file <= table.file_count);
    for (uint32_t i = 0; i < table.file_count; i++) EXPECT(*table.files[i]);
    return GANTRY_OK;
}
