/* C's types, laid out as on every device: int has 32 bits, and long and pointers have 64. */
#ifndef GANTRY_LANGUAGE_TREE_TYPES_H
#define GANTRY_LANGUAGE_TREE_TYPES_H

#include "language/text/reader.h"

typedef enum gantry_shape {
    GANTRY_SHAPE_VOID,
    GANTRY_SHAPE_BOOL,
    GANTRY_SHAPE_SIGNED,
    GANTRY_SHAPE_UNSIGNED,
    GANTRY_SHAPE_FLOAT,
    GANTRY_SHAPE_BFLOAT,
    GANTRY_SHAPE_POINTER,
    GANTRY_SHAPE_ARRAY,
    GANTRY_SHAPE_FUNCTION,
    GANTRY_SHAPE_RECORD, /* a struct, a union, a vector or an item */
    GANTRY_SHAPE_VENDORS /* only the device's compiler knows it */
} gantry_shape;

/* Each one's shape, size, name, and the suffix of the functions that take it. Each unsigned type follows its twin, and
 * from int on, arithmetic takes the later of two types. */
#define GANTRY_BASIC_TYPES(X)                           \
    X(VOID, VOID, 0, "void", "")                        \
    X(VENDORS, VENDORS, 0, "a vendor's type", "")       \
    X(BOOL, BOOL, 1, "bool", "u8")                      \
    X(CHAR, SIGNED, 1, "char", "i8")                    \
    X(SCHAR, SIGNED, 1, "signed char", "i8")            \
    X(UCHAR, UNSIGNED, 1, "unsigned char", "u8")        \
    X(SHORT, SIGNED, 2, "short", "i16")                 \
    X(USHORT, UNSIGNED, 2, "unsigned short", "u16")     \
    X(F16, FLOAT, 2, "gantry_f16", "f16")               \
    X(BF16, BFLOAT, 2, "gantry_bf16", "bf16")           \
    X(INT, SIGNED, 4, "int", "i32")                     \
    X(UINT, UNSIGNED, 4, "unsigned int", "u32")         \
    X(LONG, SIGNED, 8, "long", "i64")                   \
    X(ULONG, UNSIGNED, 8, "unsigned long", "u64")       \
    X(LLONG, SIGNED, 8, "long long", "i64")             \
    X(ULLONG, UNSIGNED, 8, "unsigned long long", "u64") \
    X(FLOAT, FLOAT, 4, "float", "f32")                  \
    X(DOUBLE, FLOAT, 8, "double", "f64")

#define GANTRY_BASIC_ENTRY(basic, ...) GANTRY_BASIC_##basic,
typedef enum gantry_basic { GANTRY_BASIC_TYPES(GANTRY_BASIC_ENTRY) GANTRY_BASIC_COUNT } gantry_basic;
#undef GANTRY_BASIC_ENTRY

/* Where an object is known to be. Only OpenCL C's text shows it. */
typedef enum gantry_space {
    GANTRY_SPACE_ANY,
    GANTRY_SPACE_GLOBAL,
    GANTRY_SPACE_LOCAL,
    GANTRY_SPACE_PRIVATE,
    GANTRY_SPACE_CONSTANT /* a table that vendor's code names, and so expects where OpenCL C keeps its own */
} gantry_space;

enum { GANTRY_CONST = 1, GANTRY_VOLATILE = 2, GANTRY_RESTRICT = 4 };

/* A type with its qualifiers. An array has those of its elements, which have none themselves. */
typedef struct gantry_c_type {
    struct gantry_bare_type *bare;
    uint32_t alignment; /* from an attribute on a typedef, or 0 */
    uint8_t qualifiers, space;
    bool is_unsigned_enum; /* one with no negative value, which as a bit-field has no sign */
} gantry_c_type;

/* Of a record, or a function's parameter. */
typedef struct gantry_member {
    const gantry_token *name; /* NULL for an anonymous record, padding or parameter */
    gantry_c_type type;
    uint64_t offset;
    uint32_t alignment; /* that it asks for, or 0 */
    uint32_t number;    /* for its name in the output; 0 if it keeps its own */
    uint8_t width, first_bit;
    bool is_bit_field, is_packed;
} gantry_member;

typedef enum gantry_record_kind {
    GANTRY_RECORD_STRUCT,
    GANTRY_RECORD_UNION,
    GANTRY_RECORD_VECTOR,
    GANTRY_RECORD_ITEM,
    GANTRY_RECORD_GROUP_ITEM
} gantry_record_kind;

typedef struct gantry_bare_type {
    gantry_shape shape;
    gantry_basic basic; /* GANTRY_BASIC_COUNT for a type that isn't one of those */
    const char *name;   /* of a basic or built-in type or a vendor's, or a record's tag; else NULL */
    const char *suffix;
    uint64_t size, alignment;
    uint16_t depth; /* of the types within it */
    bool is_complete;
    bool has_vendor_part; /* so its layout is not known */
    bool has_array_or_union, has_const_member, has_pointer, has_bit_field;

    gantry_c_type target; /* what it points to, holds or returns; a vector's element */
    uint64_t count;       /* of an array's elements */
    gantry_member *members;
    uint32_t member_count;
    bool is_variadic;

    gantry_record_kind record;
    bool is_packed;
    uint32_t packing, asked_alignment; /* by #pragma pack and by an attribute, or 0 */
    /* Why a launch can't pass it by value, or NULL. */
    const char *obstacle;        /* "a bit-field" */
    const gantry_token *culprit; /* what the message should quote, or NULL */

    struct gantry_bare_type *pointers, *next_pointer; /* each pointer to it is made once */
    const char *written;                              /* its name in the output, once it is declared there */
} gantry_bare_type;

static inline bool gantry_type_has(gantry_c_type type, gantry_shape shape) {
    return type.bare->shape == shape;
}

static inline bool gantry_type_is_integer(gantry_c_type type) {
    return type.bare->shape >= GANTRY_SHAPE_BOOL && type.bare->shape <= GANTRY_SHAPE_UNSIGNED;
}

static inline bool gantry_type_is_real(gantry_c_type type) {
    return type.bare->shape == GANTRY_SHAPE_FLOAT || type.bare->shape == GANTRY_SHAPE_BFLOAT;
}

static inline bool gantry_type_is_half(gantry_c_type type) {
    return gantry_type_is_real(type) && type.bare->size == 2;
}

static inline bool gantry_type_is_number(gantry_c_type type) {
    return gantry_type_is_integer(type) || gantry_type_is_real(type);
}

static inline bool gantry_type_is_record(gantry_c_type type, gantry_record_kind kind) {
    return type.bare->shape == GANTRY_SHAPE_RECORD && type.bare->record == kind;
}

static inline bool gantry_type_is_item(gantry_c_type type) {
    return type.bare->shape == GANTRY_SHAPE_RECORD && type.bare->record >= GANTRY_RECORD_ITEM;
}

static inline bool gantry_type_points_to(gantry_c_type type, gantry_shape shape) {
    return gantry_type_has(type, GANTRY_SHAPE_POINTER) && gantry_type_has(type.bare->target, shape);
}

static inline gantry_c_type gantry_type_unqualified(gantry_c_type type) {
    return (gantry_c_type){.bare = type.bare};
}

static inline uint64_t gantry_type_alignment(gantry_c_type type) {
    return type.alignment ? type.alignment : type.bare->alignment;
}

/* The type of a member or element of an object that has the type `whole`. */
static inline gantry_c_type gantry_type_within(gantry_c_type whole, gantry_c_type part) {
    part.qualifiers |=
        whole.qualifiers & (gantry_type_has(whole, GANTRY_SHAPE_ARRAY) ? 0xff : GANTRY_CONST | GANTRY_VOLATILE);
    part.space = whole.space;
    return part;
}

/* What an array holds, past all its dimensions; any other type is its own. */
gantry_c_type gantry_type_element(gantry_c_type type);

/* Whether C calls the two compatible, their own qualifiers aside. `minds_spaces` compares those within them too. */
bool gantry_types_match(gantry_reader *reader, gantry_c_type a, gantry_c_type b, bool minds_spaces);

/* Gives a record its layout, and all else that follows from its members. */
void gantry_type_complete_record(gantry_bare_type *record);

static inline bool gantry_is_plain_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

/* What the output calls a symbol or a member: its name, or as much as every compiler takes, and then its number. `name`
 * may be NULL. Returns `text`. */
enum { GANTRY_OUTPUT_NAME_BYTES = 64 };
const char *gantry_output_name(const gantry_token *name, uint32_t number, char text[static GANTRY_OUTPUT_NAME_BYTES]);
#define GANTRY_OUTPUT_NAME(name, number) gantry_output_name(name, number, (char[GANTRY_OUTPUT_NAME_BYTES]){0})

/* For messages. Returns `text`. */
enum { GANTRY_SPELLING_BYTES = 200 };
const char *gantry_type_spell(gantry_c_type type, char text[static GANTRY_SPELLING_BYTES]);
#define GANTRY_SPELL(type) gantry_type_spell(type, (char[GANTRY_SPELLING_BYTES]){0})

#endif
