#include "formats/elf/line_table.h"

#include <stdio.h>
#include <string.h>

/* DWARF's DW_LNS_* and DW_LNE_*. The others change nothing that is kept here. */
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };

/* Past the end, it gives zeros. */
typedef struct cursor {
    const char *next;
    size_t left;
} cursor;

typedef struct unit {
    gantry_arena *arena;
    gantry_line_table *table;
    uint32_t first_file; /* the table's files before this unit's */
    uint8_t instruction_bytes, line_range, opcode_base;
    int8_t line_base;
    cursor operand_counts, folders;
} unit;

static cursor take_part(cursor *from, uint64_t bytes) {
    cursor part = {from->next, bytes < from->left ? bytes : from->left};
    from->next += part.left;
    from->left -= part.left;
    return part;
}

static uint64_t take_fixed(cursor *from, size_t bytes) {
    uint64_t value = 0;
    cursor part = take_part(from, bytes);
    memcpy(&value, part.next, part.left);
    return value;
}

static uint64_t take_leb128(cursor *from, bool is_signed) {
    uint64_t value = 0, byte, shift = 0;
    do {
        byte = take_fixed(from, 1);
        if (shift < 64) value |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static const char *take_text(cursor *from) {
    size_t length = strnlen(from->next, from->left);
    cursor part = take_part(from, length + 1);
    return part.left > length ? part.next : "";
}

/* Folder 0 is the one that the compiler ran in, and is left out. */
static gantry_status add_file(const unit *state, const char *name, uint64_t folder_number) {
    cursor folders = state->folders;
    const char *folder = "";
    for (uint64_t i = 0; *name != '/' && i < folder_number && (i == 0 || *folder); i++) folder = take_text(&folders);
    size_t bytes = strlen(folder) + strlen(name) + sizeof "/";
    gantry_line_table *table = state->table;
    char *path = gantry_arena_allocate(state->arena, bytes, 1);
    if (!path) return GANTRY_FAIL_MEMORY();
    snprintf(path, bytes, "%s%s%s", folder, *folder ? "/" : "", name);
    return GANTRY_ARENA_APPEND(state->arena, table->files, table->file_count, path);
}

static gantry_status read_header(cursor header, uint64_t version, unit *state) {
    state->instruction_bytes = (uint8_t)take_fixed(&header, 1);
    take_part(&header, version == 4 ? 2 : 1); /* operations in an instruction, and whether rows start statements */
    state->line_base = (int8_t)take_fixed(&header, 1);
    state->line_range = (uint8_t)take_fixed(&header, 1);
    state->opcode_base = (uint8_t)take_fixed(&header, 1);
    state->operand_counts = take_part(&header, (uint8_t)(state->opcode_base - 1));
    state->folders = header;
    while (*take_text(&header)) continue;
    for (const char *name; *(name = take_text(&header));) {
        GANTRY_TRY(add_file(state, name, take_leb128(&header, false)));
        take_leb128(&header, false); /* its time */
        take_leb128(&header, false); /* its size */
    }
    return GANTRY_OK;
}

static gantry_status add_row(const unit *state, gantry_line_row row) {
    gantry_line_table *table = state->table;
    row.file = row.file && row.file <= table->file_count - state->first_file ? state->first_file + row.file : 0;
    return GANTRY_ARENA_APPEND(state->arena, table->rows, table->row_count, row);
}

static const gantry_line_row first_row = {.file = 1, .line = 1};

static gantry_status run_extended(const unit *state, cursor instruction, gantry_line_row *row) {
    uint64_t opcode = take_fixed(&instruction, 1);
    if (opcode == SET_ADDRESS) row->address = take_fixed(&instruction, sizeof row->address);
    if (opcode != END_SEQUENCE) return GANTRY_OK;
    gantry_line_row end = {.address = row->address};
    *row = first_row;
    return add_row(state, end);
}

static uint64_t bytes_of_special(const unit *state, uint8_t opcode) {
    return (uint64_t)(opcode - state->opcode_base) / state->line_range * state->instruction_bytes;
}

static gantry_status run_instruction(const unit *state, cursor *program, gantry_line_row *row) {
    uint8_t opcode = (uint8_t)take_fixed(program, 1);
    if (opcode >= state->opcode_base) {
        row->address += bytes_of_special(state, opcode);
        row->line += (uint32_t)(state->line_base + (opcode - state->opcode_base) % state->line_range);
        return add_row(state, *row);
    }
    switch (opcode) {
    case EXTENDED: return run_extended(state, take_part(program, take_leb128(program, false)), row);
    case COPY: return add_row(state, *row);
    case ADVANCE_PC: row->address += take_leb128(program, false) * state->instruction_bytes; break;
    case ADVANCE_LINE: row->line += (uint32_t)take_leb128(program, true); break;
    case SET_FILE: row->file = (uint32_t)take_leb128(program, false); break;
    case CONST_ADD_PC: row->address += bytes_of_special(state, UINT8_MAX); break;
    case FIXED_ADVANCE_PC: row->address += take_fixed(program, 2); break;
    default: {
        cursor counts = state->operand_counts;
        take_part(&counts, opcode - 1U);
        for (uint64_t left = take_fixed(&counts, 1); left; left--) take_leb128(program, false);
    }
    }
    return GANTRY_OK;
}

static gantry_status read_unit(cursor program, gantry_arena *arena, gantry_line_table *table) {
    uint64_t version = take_fixed(&program, 2);
    if (version < 2 || version > 4) return GANTRY_OK;
    unit state = {.arena = arena, .table = table, .first_file = table->file_count};
    GANTRY_TRY(read_header(take_part(&program, take_fixed(&program, 4)), version, &state));
    gantry_line_row row = first_row;
    while (state.line_range && program.left) GANTRY_TRY(run_instruction(&state, &program, &row));
    return GANTRY_OK;
}

gantry_status gantry_line_table_read(const gantry_elf_file *file, gantry_arena *arena, gantry_line_table *table) {
    *table = (gantry_line_table){0};
    for (const gantry_elf_section *section = file->sections; section < file->sections + file->section_count;
         section++) {
        if (strcmp(section->name, ".debug_line") != 0 || section->header.sh_flags & SHF_COMPRESSED) continue;
        for (cursor units = {section->data, section->size}; units.left;)
            GANTRY_TRY(read_unit(take_part(&units, take_fixed(&units, 4)), arena, table));
    }
    return GANTRY_OK;
}
