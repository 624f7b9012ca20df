/* OpenCL C has no bit-fields, so there each run of them is an array of bytes, which has the first one's name. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/output/writer.h"

typedef struct run {
    uint64_t start, end;       /* in bytes; equal if the member begins no run */
    const gantry_member *last; /* of its members */
} run;

static run find_run(const gantry_bare_type *record, const gantry_member *first) {
    if (record->record == GANTRY_RECORD_UNION) return (run){0, gantry_divide_up(first->width, 8), first};
    const gantry_member *members = record->members;
    size_t after = (size_t)(first - members);
    if (after && members[after - 1].is_bit_field) return (run){.last = first};
    uint64_t start = after ? members[after - 1].offset + members[after - 1].type.bare->size : 0;
    while (after < record->member_count && members[after].is_bit_field) after++;
    return (run){start, after < record->member_count ? members[after].offset : record->size, &members[after - 1]};
}

void gantry_write_bits_member(gantry_writer *writer, const gantry_bare_type *record, const gantry_member *member) {
    run bytes = find_run(record, member);
    if (bytes.end > bytes.start)
        GANTRY_WRITE(writer, " unsigned char %s[%" PRIu64 "];", GANTRY_OUTPUT_NAME(NULL, member->number),
                     bytes.end - bytes.start);
}

void gantry_write_bits_initializer(gantry_writer *writer, const gantry_expression *whole, const gantry_member *first,
                                   bool is_designated) {
    const gantry_bare_type *record = whole->type.bare;
    run bytes = find_run(record, first);
    if (bytes.end == bytes.start) return;
    if (is_designated) GANTRY_WRITE(writer, ".%s = ", GANTRY_OUTPUT_NAME(NULL, first->number));
    gantry_write(writer, "{");
    uint64_t at = bytes.start;
    unsigned byte = 0;
    for (const gantry_member *member = first; member <= bytes.last; member++) {
        size_t index = record->record == GANTRY_RECORD_UNION ? 0 : (size_t)(member - record->members);
        const gantry_expression *value = index < whole->count ? whole->operands[index] : NULL;
        for (unsigned bit = 0; value && bit < member->width; bit++) {
            for (; at < member->offset + (member->first_bit + bit) / 8; at++, byte = 0)
                GANTRY_WRITE(writer, "%u, ", byte);
            byte |= (unsigned)(value->bits >> bit & 1) << (member->first_bit + bit) % 8;
        }
    }
    GANTRY_WRITE(writer, "%u}, ", byte);
}

/* The nearest record round a bit-field that has a type of its own, and the bit-field's first byte in it. */
static const gantry_expression *find_whole(const gantry_expression *field, uint64_t *offset) {
    *offset = 0;
    do {
        *offset += field->member->offset;
        field = field->operands[0];
    } while (field->kind == GANTRY_EXPRESSION_MEMBER && !field->member->name);
    return field;
}

static unsigned count_bytes(const gantry_member *member) {
    return (member->first_bit + member->width + 7U) / 8;
}

/* Ends a block with the value that the low bits of gantry_value give the bit-field. */
static void write_result(gantry_writer *writer, const gantry_member *member) {
    GANTRY_WRITE(writer, "(%s)((%s)(gantry_value << %d) >> %d); })", gantry_writer_name_type(writer, member->type),
                 gantry_type_has(member->type, GANTRY_SHAPE_SIGNED) ? "long" : "ulong", 64 - member->width,
                 64 - member->width);
}

void gantry_write_bits_read(gantry_writer *writer, const gantry_expression *field) {
    const gantry_member *member = field->member;
    uint64_t offset;
    const gantry_expression *whole = find_whole(field, &offset);
    GANTRY_WRITE(writer,
                 "({ %s gantry_whole = ", gantry_writer_name_type(writer, gantry_type_unqualified(whole->type)));
    gantry_write_expression(writer, whole, GANTRY_BINDS_ASSIGNMENT, false);
    gantry_write(writer, "; ulong gantry_value = 0");
    for (unsigned i = 0; i < count_bytes(member); i++)
        GANTRY_WRITE(writer, " | (ulong)((uchar *)&gantry_whole)[%" PRIu64 "] %s %u", offset + i, i ? "<<" : ">>",
                     i ? 8 * i - member->first_bit : member->first_bit);
    gantry_write(writer, "; ");
    write_result(writer, member);
}

void gantry_write_bits_assignment(gantry_writer *writer, const gantry_expression *assignment) {
    const gantry_member *member = assignment->operands[0]->member;
    uint64_t offset, mask = UINT64_MAX >> (64 - member->width);
    const gantry_expression *whole = find_whole(assignment->operands[0], &offset);
    const char *space = gantry_space_spell(whole->type.space);
    gantry_write(writer, "({ ulong gantry_value = ");
    gantry_write_expression(writer, assignment->operands[1], GANTRY_BINDS_ASSIGNMENT, false);
    GANTRY_WRITE(writer, "; %s%s uchar *gantry_bytes = (%s%s uchar *)&", space ? "__" : "", space ? space : "",
                 space ? "__" : "", space ? space : "");
    gantry_write_expression(writer, whole, GANTRY_BINDS_PREFIX, false);
    GANTRY_WRITE(writer, " + %" PRIu64 "; ", offset);
    for (unsigned i = 0; i < count_bytes(member); i++) {
        unsigned shift = i ? 8 * i - member->first_bit : member->first_bit,
                 own = (i ? mask >> shift : mask << shift) & 0xff;
        GANTRY_WRITE(writer, "gantry_bytes[%u] = (gantry_bytes[%u] & %uU) | ((gantry_value %s %u) & %uU); ", i, i,
                     ~own & 0xff, i ? ">>" : "<<", shift, own);
    }
    write_result(writer, member);
}
