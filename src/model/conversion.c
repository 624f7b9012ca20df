#include "model/conversion.h"

#include <string.h>

#include "base/numbers.h"

static bool is_one_of(char character, const char *set) {
    return character && strchr(set, character);
}

/* Gives one more than the most for any number that is too large. */
static int read_field(const char **cursor, int otherwise) {
    if (**cursor == '*') {
        ++*cursor;
        return GANTRY_FIELD_ARGUMENT;
    }
    if (!is_one_of(**cursor, "0123456789")) return otherwise;
    int number = 0;
    for (; is_one_of(**cursor, "0123456789"); ++*cursor)
        number = number > GANTRY_FIELD_MOST ? GANTRY_FIELD_MOST + 1 : 10 * number + (**cursor - '0');
    return number;
}

static const struct length {
    const char *text, *letters;
    uint8_t bytes;
} lengths[] = {{"hh", "diouxX", 1},        {"h", "diouxX", 2},   {"ll", "diouxX", 8},
               {"l", "diouxXfFeEgGaA", 8}, {"j", "diouxX", 8},   {"z", "diouxX", 8},
               {"t", "diouxX", 8},         {"L", "fFeEgGaA", 8}, {"", "diouxXfFeEgGaAcsp", 4}};

const char *gantry_conversion_read(const char **cursor, gantry_conversion *conversion) {
    static const char *const letters[] = {"%", "di", "ouxX", "c", "fFeEgGaA", "s", "p"}; /* for each kind */
    const char *start = (*cursor)++;
    *conversion = (gantry_conversion){.precision = GANTRY_FIELD_ABSENT};
    for (; is_one_of(**cursor, "-+ #0"); ++*cursor)
        if (!strchr(conversion->flags, **cursor)) conversion->flags[strlen(conversion->flags)] = **cursor;
    conversion->width = read_field(cursor, GANTRY_FIELD_ABSENT);
    if (**cursor == '.') {
        ++*cursor;
        conversion->precision = read_field(cursor, 0);
    }
    const struct length *length = lengths;
    while (strncmp(*cursor, length->text, strlen(length->text)) != 0) length++;
    *cursor += strlen(length->text);
    conversion->bytes = length->bytes;
    conversion->letter = **cursor;
    if (!conversion->letter) return "has no letter; for a percent sign, write %%";
    ++*cursor;

    if (conversion->letter == 'n') return "isn't supported, as the text is made after the kernel has run";
    size_t kind = 0;
    while (kind < GANTRY_COUNT_OF(letters) && !is_one_of(conversion->letter, letters[kind])) kind++;
    if (kind == GANTRY_COUNT_OF(letters)) return "is not one of C's conversions";
    conversion->kind = (gantry_conversion_kind)kind;
    if (conversion->kind == GANTRY_CONVERTS_NOTHING) return *cursor - start == 2 ? NULL : "must be just %%";
    if (!is_one_of(conversion->letter, length->letters)) return "has a length that this conversion doesn't take";
    _Static_assert(GANTRY_FIELD_MOST == 4096, "the message has it");
    return conversion->width > GANTRY_FIELD_MOST || conversion->precision > GANTRY_FIELD_MOST
               ? "has a width or a precision over the limit of 4096"
               : NULL;
}
