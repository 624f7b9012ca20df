/* C's types, laid out as every device does: int has 32 bits, and long and pointers have 64. */
#ifndef GANTRY_LANGUAGE_TYPES_H
#define GANTRY_LANGUAGE_TYPES_H

#include "language/reader.h"

typedef enum gantry_shape {
    GANTRY_SHAPE_UNKNOWN,
    GANTRY_SHAPE_VOID,
    GANTRY_SHAPE_BOOL,
    GANTRY_SHAPE_SIGNED,
    GANTRY_SHAPE_UNSIGNED,
    GANTRY_SHAPE_FLOAT,
    GANTRY_SHAPE_POINTER,
    GANTRY_SHAPE_ARRAY,
    GANTRY_SHAPE_FUNCTION,
    GANTRY_SHAPE_RECORD, /* a struct or a union */
    GANTRY_SHAPE_ITEM,
    GANTRY_SHAPE_GROUP_ITEM
} gantry_shape;

typedef struct gantry_layout {
    uint64_t size, alignment;
    bool has_array_or_union; /* or is one */
    /* Why there is no layout, or NULL. That is an error only if a kernel's parameter needs one. */
    const char *obstacle;        /* "a bit-field" */
    const gantry_token *culprit; /* what the message should quote, or NULL */
} gantry_layout;

/* A type with its qualifiers. An array has those of its elements. */
typedef struct gantry_c_type {
    const struct gantry_bare_type *bare; /* never NULL */
    uint32_t alignment;                  /* from an attribute on a typedef, or 0 */
    bool is_const, is_local;
} gantry_c_type;

typedef struct gantry_member {
    const gantry_token *name; /* NULL for an anonymous struct or union */
    gantry_c_type type;
    uint64_t offset;
} gantry_member;

typedef struct gantry_bare_type {
    gantry_shape shape;
    gantry_layout layout;
    gantry_c_type target;         /* what it points to, holds or returns */
    gantry_c_type element;        /* for an array: what it holds, past all its dimensions */
    const gantry_member *members; /* a struct's, which mean nothing if its layout has an obstacle; a union lists none */
    size_t member_count;
} gantry_bare_type;

/* What _Alignas and __attribute__ ask for. */
typedef struct gantry_attributes {
    uint32_t alignment;
    bool is_packed;
    const gantry_token *unreadable; /* one that changes the layout in some other way */
} gantry_attributes;

#define GANTRY_UNREADABLE_ATTRIBUTE "a layout that depends on"

/* `shape` is void, bool, an integer's, a float's or an item's; `size` matters for integers and floats. */
gantry_c_type gantry_type_basic(gantry_shape shape, uint64_t size);

/* If memory runs out, each of these records that and gives a type of unknown shape. */
gantry_c_type gantry_type_opaque(gantry_reader *reader, const char *obstacle, const gantry_token *culprit);
gantry_c_type gantry_type_pointer(gantry_reader *reader, gantry_c_type target);
gantry_c_type gantry_type_function(gantry_reader *reader, gantry_c_type result);
gantry_c_type gantry_type_array(gantry_reader *reader, gantry_c_type element, uint64_t count); /* 0 if unknown */

/* The type of a parameter that is declared with this one: arrays and functions become pointers. */
gantry_c_type gantry_type_decay(gantry_reader *reader, gantry_c_type type);

gantry_layout gantry_type_layout(gantry_c_type type);
gantry_type gantry_type_public(gantry_c_type type);

/* What an array holds, past all its dimensions; any other type is its own. */
static inline gantry_c_type gantry_type_element(gantry_c_type type) {
    return type.bare->shape == GANTRY_SHAPE_ARRAY ? type.bare->element : type;
}

/* A record's layout starts zeroed, takes each member in turn and is then finished. Adding gives the offset. */
uint64_t gantry_layout_add_member(gantry_layout *record, bool is_union, gantry_layout member,
                                  const gantry_attributes *attributes);
void gantry_layout_finish(gantry_layout *record, const gantry_attributes *attributes);

/* Keeps the first obstacle. */
void gantry_layout_obstruct(gantry_layout *layout, const char *obstacle, const gantry_token *culprit);

#endif
