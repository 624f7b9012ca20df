/* Every type is written as a typedef's name, so that no declarator needs spelling, and so that a dialect can let any
 * two types alias. */
#include <inttypes.h>
#include <stdio.h>

#include "language/output/writer.h"

const char *gantry_qualifiers_spell(uint8_t qualifiers) {
    static const char *const spellings[] = {"", "const ", "volatile ", "const volatile "};
    return spellings[qualifiers & (GANTRY_CONST | GANTRY_VOLATILE)];
}

const char *gantry_space_spell(gantry_space space) {
    static const char *const spellings[] = {NULL, "global", "local", "private", "constant"};
    return spellings[space];
}

static const char *keep(gantry_writer *writer, const char *name) {
    const char *kept = gantry_arena_copy(&writer->reader->arena, name, strlen(name));
    if (!kept) gantry_reader_record_memory(writer->reader);
    return kept ? kept : "";
}

static const char *next_name(gantry_writer *writer, const char *stem) {
    char name[GANTRY_OUTPUT_NAME_BYTES];
    snprintf(name, sizeof name, "gantry_%.32s_t%" PRIu32, stem, ++writer->type_count);
    for (char *at = name; *at; at++)
        if (!gantry_is_plain_character(*at)) *at = '_';
    return keep(writer, name);
}

/* A half is its bits. Plain char is signed on every device, and OpenCL C has no long long. */
static const char *spell_basic(const gantry_writer *writer, const gantry_bare_type *bare) {
    if (bare->basic == GANTRY_BASIC_F16 || bare->basic == GANTRY_BASIC_BF16) return "unsigned short";
    if (bare->basic == GANTRY_BASIC_CHAR || bare->basic == GANTRY_BASIC_SCHAR)
        return writer->dialect->has_address_spaces ? "char" : "signed char";
    bool is_long_long = bare->basic == GANTRY_BASIC_LLONG || bare->basic == GANTRY_BASIC_ULLONG;
    return is_long_long && writer->dialect->has_address_spaces ? (bare - GANTRY_BASIC_LLONG + GANTRY_BASIC_LONG)->name
                                                               : bare->name;
}

static const char *declare_pointer(gantry_writer *writer, const gantry_bare_type *bare) {
    if (gantry_type_has(bare->target, GANTRY_SHAPE_FUNCTION)) return "unsigned long";
    const char *target = gantry_writer_name_type(writer, bare->target), *name = next_name(writer, "pointer");
    const char *space = writer->dialect->has_address_spaces ? gantry_space_spell(bare->target.space) : NULL;
    gantry_buffer_format(&writer->types, "typedef %s%s %s%s *%s GANTRY_ALIASES_;\n", space ? "__" : "",
                         space ? space : "", gantry_qualifiers_spell(bare->target.qualifiers), target, name);
    return name;
}

static const char *declare_array(gantry_writer *writer, const gantry_bare_type *bare) {
    const char *element = gantry_writer_name_type(writer, bare->target), *name = next_name(writer, "array");
    gantry_buffer_format(&writer->types, bare->is_complete ? "typedef %s %s[%" PRIu64 "];\n" : "typedef %s %s[];\n",
                         element, name, bare->count);
    return name;
}

static const char *declare_record(gantry_writer *writer, const gantry_bare_type *bare) {
    if (bare->record >= GANTRY_RECORD_ITEM) return bare->name;
    const char *name = next_name(writer, bare->record == GANTRY_RECORD_VECTOR ? "vector"
                                         : bare->name                         ? bare->name
                                                                              : "record");
    if (bare->record != GANTRY_RECORD_VECTOR) {
        gantry_buffer_format(&writer->types, "typedef %s %s %s;\n",
                             bare->record == GANTRY_RECORD_UNION ? "union" : "struct", name, name);
        return name;
    }
    const char *element = gantry_writer_name_type(writer, bare->target);
    gantry_buffer_format(&writer->types,
                         "typedef struct GANTRY_ALIASES_ __attribute__((aligned(%" PRIu64 "))) { %s x, y%s; } %s;\n",
                         bare->alignment, element, bare->member_count == 4 ? ", z, w" : "", name);
    return name;
}

static const char *declare(gantry_writer *writer, const gantry_bare_type *bare) {
    switch (bare->shape) {
    case GANTRY_SHAPE_VOID:
    case GANTRY_SHAPE_VENDORS: return bare->name;
    case GANTRY_SHAPE_FUNCTION: return "void";
    case GANTRY_SHAPE_POINTER: return declare_pointer(writer, bare);
    case GANTRY_SHAPE_ARRAY: return declare_array(writer, bare);
    case GANTRY_SHAPE_RECORD: return declare_record(writer, bare);
    default: break;
    }
    const char *name = next_name(writer, bare->suffix);
    gantry_buffer_format(&writer->types, "typedef %s %s GANTRY_ALIASES_;\n", spell_basic(writer, bare), name);
    return name;
}

const char *gantry_writer_name_type(gantry_writer *writer, gantry_c_type type) {
    if (!type.bare->written) type.bare->written = declare(writer, type.bare);
    if (!type.alignment || type.alignment == type.bare->alignment) return type.bare->written;
    const char *name = next_name(writer, "aligned");
    gantry_buffer_format(&writer->types, "typedef %s %s __attribute__((aligned(%" PRIu32 ")));\n", type.bare->written,
                         name, type.alignment);
    return name;
}

void gantry_write_alignment(gantry_writer *writer, uint64_t alignment) {
    if (alignment) GANTRY_WRITE(writer, " __attribute__((aligned(%" PRIu64 ")))", alignment);
}

/* Vendor's code can't be told whose member a name is, so one that it uses stays as it is. */
void gantry_write_member_name(gantry_writer *writer, const gantry_member *member) {
    const gantry_word *word = member->name->word;
    gantry_write(writer,
                 !member->number || word->is_vendors ? word->text : GANTRY_OUTPUT_NAME(member->name, member->number));
}

/* `name` is empty for an anonymous member. No member is const, so that C++ can assign the whole. */
static void write_members(gantry_writer *writer, const gantry_bare_type *record, const char *name) {
    GANTRY_WRITE(writer, "%s GANTRY_ALIASES_%s", record->record == GANTRY_RECORD_UNION ? "union" : "struct",
                 record->is_packed ? " __attribute__((packed))" : "");
    gantry_write_alignment(writer, writer->dialect->has_address_spaces && !record->has_vendor_part
                                       ? record->alignment
                                       : record->asked_alignment);
    GANTRY_WRITE(writer, " %s {%s", name, record->member_count ? "" : " char gantry_nothing;");
    for (uint32_t index = 0; index < record->member_count; index++) {
        const gantry_member *member = &record->members[index];
        if (gantry_writer_has_bytes(writer, record, member)) gantry_write_bits_member(writer, record, member);
        if (gantry_writer_spells_out(writer, member)) continue;
        if (member->name || member->is_bit_field)
            GANTRY_WRITE(writer, " %s%s ",
                         gantry_qualifiers_spell(member->name && !gantry_writer_hides_volatile(writer, member)
                                                     ? member->type.qualifiers & GANTRY_VOLATILE
                                                     : 0),
                         gantry_writer_name_type(writer, member->type));
        else
            write_members(writer, member->type.bare, "");
        if (member->name) gantry_write_member_name(writer, member);
        if (member->is_bit_field) GANTRY_WRITE(writer, " : %d", member->width);
        if (member->is_packed) gantry_write(writer, " __attribute__((packed))");
        gantry_write_alignment(writer, member->alignment);
        gantry_write(writer, "; ");
    }
    gantry_write(writer, "}");
}

void gantry_write_record(gantry_writer *writer, gantry_bare_type *record) {
    if (record->packing) GANTRY_WRITE(writer, "\n#pragma pack(push, %" PRIu32 ")\n", record->packing);
    write_members(writer, record, gantry_writer_name_type(writer, (gantry_c_type){.bare = record}));
    gantry_write(writer, record->packing ? ";\n#pragma pack(pop)" : ";");
}
