#include "core/records.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "model/conversion.h"

typedef struct reading {
    const uint32_t *value, *text, *end; /* the next value, the next string, and the record's end */
} reading;

static uint64_t take_value(reading *record) {
    record->value += 2;
    return record->value[-2] | (uint64_t)record->value[-1] << 32;
}

static int take_field(reading *record, int field) {
    if (field != GANTRY_FIELD_ARGUMENT) return field;
    int32_t given = (int32_t)take_value(record);
    return given > GANTRY_FIELD_MOST ? GANTRY_FIELD_MOST : given < -GANTRY_FIELD_MOST ? -GANTRY_FIELD_MOST : given;
}

/* Devices disagree on the sign of a NaN that arithmetic makes, so it is never shown. */
static double to_real(uint64_t bits) {
    double real;
    float narrow;
    memcpy(&real, &bits, sizeof real);
    memcpy(&narrow, &bits, sizeof narrow);
    if (bits >> 32 == UINT32_MAX) real = (double)narrow;
    return isnan(real) ? (double)NAN : real;
}

static bool append_text(reading *record, uint64_t length, int width, int precision, gantry_buffer *text) {
    if (length == UINT64_MAX) {
        gantry_buffer_format(text, "%*.*s", width, precision, "(null)");
        return true;
    }
    if (length > sizeof(uint32_t) * (uint64_t)(record->end - record->text)) return false;
    gantry_buffer_format(text, "%*.*s", width, (int)length, (const char *)record->text);
    record->text += gantry_divide_up(length, sizeof(uint32_t));
    return true;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static bool append_conversion(reading *record, const gantry_conversion *conversion, gantry_buffer *text) {
    int width = conversion->width == GANTRY_FIELD_ABSENT ? 0 : take_field(record, conversion->width);
    int precision = take_field(record, conversion->precision), unused_bits = 64 - 8 * conversion->bytes;
    if (width > 0 && strchr(conversion->flags, '-')) width = -width;
    uint64_t bits = take_value(record);
    char own[32];
    snprintf(own, sizeof own, "%%%s*.*%s%c", conversion->flags, conversion->kind == GANTRY_CONVERTS_REAL ? "" : "j",
             conversion->letter);
    switch (conversion->kind) {
    case GANTRY_CONVERTS_SIGNED:
        gantry_buffer_format(text, own, width, precision, (intmax_t)(bits << unused_bits) >> unused_bits);
        return true;
    case GANTRY_CONVERTS_UNSIGNED:
        gantry_buffer_format(text, own, width, precision, (uintmax_t)(bits << unused_bits >> unused_bits));
        return true;
    case GANTRY_CONVERTS_REAL: gantry_buffer_format(text, own, width, precision, to_real(bits)); return true;
    case GANTRY_CONVERTS_CHARACTER: gantry_buffer_format(text, "%*c", width, (unsigned char)bits); return true;
    case GANTRY_CONVERTS_POINTER:
        snprintf(own, sizeof own, "0x%" PRIx64, bits);
        gantry_buffer_format(text, "%*s", width, own);
        return true;
    default: return append_text(record, bits, width, precision, text);
    }
}
#pragma GCC diagnostic pop

/* Gives more than any record has for a format that is damaged. */
static uint64_t count_value_words(const char *format) {
    uint64_t values = 0;
    for (gantry_conversion conversion; (format = strchr(format, '%'));) {
        if (gantry_conversion_read(&format, &conversion)) return UINT64_MAX;
        values +=
            (uint64_t)((conversion.kind != GANTRY_CONVERTS_NOTHING) + (conversion.width == GANTRY_FIELD_ARGUMENT) +
                       (conversion.precision == GANTRY_FIELD_ARGUMENT));
    }
    return 2 * values;
}

bool gantry_record_format(const char *format, const uint32_t *words, uint32_t count, gantry_buffer *text) {
    uint64_t value_words = count_value_words(format);
    if (value_words > count) return false;
    reading record = {words, words + value_words, words + count};
    for (;;) {
        size_t plain = strcspn(format, "%");
        gantry_buffer_append(text, format, plain);
        format += plain;
        if (!*format) return record.text == record.end;
        gantry_conversion conversion;
        gantry_conversion_read(&format, &conversion);
        if (conversion.kind == GANTRY_CONVERTS_NOTHING)
            gantry_buffer_append_text(text, "%");
        else if (!append_conversion(&record, &conversion, text))
            return false;
    }
}
