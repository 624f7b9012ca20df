#include "formats/amd/msgpack.h"

#include <string.h>

typedef enum value_kind { INVALID, NUMBER, SIGNED, TEXT, ARRAY, MAP, BYTES, EXTENSION, BOOLEAN, OTHER } value_kind;

/* A value's start: its number, or how many bytes, elements or pairs follow. */
typedef struct head {
    value_kind kind;
    uint64_t number;
} head;

/* The forms whose first byte is 0xc0 to 0xdf: the bytes of the number that follows it, or else a fixed length. */
static const struct form {
    uint8_t kind, number_bytes, length;
} forms[32] = {{OTHER, 0, 0},     {INVALID, 0, 0},   {BOOLEAN, 0, 0},   {BOOLEAN, 0, 1},   {BYTES, 1, 0},
               {BYTES, 2, 0},     {BYTES, 4, 0},     {EXTENSION, 1, 0}, {EXTENSION, 2, 0}, {EXTENSION, 4, 0},
               {OTHER, 4, 0},     {OTHER, 8, 0},     {NUMBER, 1, 0},    {NUMBER, 2, 0},    {NUMBER, 4, 0},
               {NUMBER, 8, 0},    {SIGNED, 1, 0},    {SIGNED, 2, 0},    {SIGNED, 4, 0},    {SIGNED, 8, 0},
               {EXTENSION, 0, 1}, {EXTENSION, 0, 2}, {EXTENSION, 0, 4}, {EXTENSION, 0, 8}, {EXTENSION, 0, 16},
               {TEXT, 1, 0},      {TEXT, 2, 0},      {TEXT, 4, 0},      {ARRAY, 2, 0},     {ARRAY, 4, 0},
               {MAP, 2, 0},       {MAP, 4, 0}};

static head fail(gantry_msgpack *reader) {
    *reader = (gantry_msgpack){"", 0, true};
    return (head){INVALID, 0};
}

/* The caller has seen that they are there. */
static const char *advance(gantry_msgpack *reader, uint64_t bytes) {
    reader->left -= bytes;
    reader->next += bytes;
    return reader->next - bytes;
}

static head take_long_head(gantry_msgpack *reader, struct form form) {
    if (form.kind == INVALID || form.number_bytes > reader->left) return fail(reader);
    head taken = {form.kind, form.length};
    if (form.kind == SIGNED) taken.kind = *reader->next & 0x80 ? OTHER : NUMBER;
    for (int i = 0; i < form.number_bytes; i++) taken.number = taken.number << 8 | (uint8_t)*advance(reader, 1);
    return form.kind == EXTENSION ? (head){BYTES, taken.number + 1} : taken;
}

static head take_head(gantry_msgpack *reader) {
    if (reader->left == 0) return fail(reader);
    uint8_t first = (uint8_t)*advance(reader, 1);
    head taken = first < 0x80   ? (head){NUMBER, first}
                 : first < 0x90 ? (head){MAP, first & 0xfU}
                 : first < 0xa0 ? (head){ARRAY, first & 0xfU}
                 : first < 0xc0 ? (head){TEXT, first & 0x1fU}
                 : first < 0xe0 ? take_long_head(reader, forms[first - 0xc0])
                                : (head){OTHER, 0};
    bool counts = taken.kind != NUMBER && taken.kind != BOOLEAN && taken.kind != OTHER;
    return counts && taken.number > reader->left ? fail(reader) : taken;
}

static uint32_t take(gantry_msgpack *reader, value_kind kind) {
    head taken = take_head(reader);
    if (taken.kind != kind || taken.number > UINT32_MAX) taken = fail(reader);
    return (uint32_t)taken.number;
}

uint32_t gantry_msgpack_take_map(gantry_msgpack *reader) {
    return take(reader, MAP);
}

uint32_t gantry_msgpack_take_array(gantry_msgpack *reader) {
    return take(reader, ARRAY);
}

uint32_t gantry_msgpack_take_number(gantry_msgpack *reader) {
    return take(reader, NUMBER);
}

bool gantry_msgpack_take_boolean(gantry_msgpack *reader) {
    return take(reader, BOOLEAN);
}

gantry_msgpack_text gantry_msgpack_take_text(gantry_msgpack *reader) {
    uint32_t length = take(reader, TEXT);
    return (gantry_msgpack_text){advance(reader, length), length};
}

void gantry_msgpack_skip(gantry_msgpack *reader) {
    for (uint64_t values = 1; values > 0 && !reader->failed; values--) {
        head taken = take_head(reader);
        if (taken.kind == TEXT || taken.kind == BYTES) advance(reader, taken.number);
        if (taken.kind == ARRAY) values += taken.number;
        if (taken.kind == MAP) values += 2 * taken.number;
    }
}

bool gantry_msgpack_text_is(gantry_msgpack_text text, const char *expected) {
    return text.length == strlen(expected) && memcmp(text.data, expected, text.length) == 0;
}
