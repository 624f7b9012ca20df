/* Reading the DWARF line table of a linked ELF file, in versions 2 to 4. */
#ifndef GANTRY_FORMATS_ELF_LINE_TABLE_H
#define GANTRY_FORMATS_ELF_LINE_TABLE_H

#include "formats/elf/file.h"

/* The code from `address` up to the next row's came from this line. A row with no file ends a run of code. */
typedef struct gantry_line_row {
    uint64_t address;
    uint32_t file, line; /* `file` counts from 1 */
} gantry_line_row;

typedef struct gantry_line_table {
    gantry_line_row *rows; /* in the table's own order: by address only within a run */
    const char **files;
    uint32_t row_count, file_count;
} gantry_line_table;

/* The table is all in the arena. It leaves out what has another version or is damaged, so only memory can fail it. */
gantry_status gantry_line_table_read(const gantry_elf_file *file, gantry_arena *arena, gantry_line_table *table);

#endif
