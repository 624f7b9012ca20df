/* Making expressions. Each function checks its operands as C does, converts them, and folds constants. */
#ifndef GANTRY_LANGUAGE_TREE_NODES_H
#define GANTRY_LANGUAGE_TREE_NODES_H

#include "language/tree/parser.h"

/* Expressions that are evaluated first, for their effects. Starts zeroed. */
typedef struct gantry_prologue {
    gantry_expression **steps;
    uint32_t count;
} gantry_prologue;

/* ---- nodes.c: nodes, temporaries and order ----------------------------------------------------------------------- */

/* Checks nothing. Copies the operands, of which any may be NULL, and takes on their effects. */
gantry_expression *gantry_make_node(gantry_parser *parser, gantry_expression_kind kind, const gantry_token *at,
                                    gantry_c_type type, gantry_expression *const *operands, size_t count);
#define GANTRY_NODE(parser, kind, at, type, ...)                                                       \
    gantry_make_node(parser, GANTRY_EXPRESSION_##kind, at, type, (gantry_expression *[]){__VA_ARGS__}, \
                     sizeof((gantry_expression *[]){__VA_ARGS__}) / sizeof(gantry_expression *))

gantry_expression *gantry_make_name(gantry_parser *parser, const gantry_token *at, gantry_symbol *symbol);

/* A call that takes its arguments as they are. Its name is gantry_STEM_SUFFIX. */
gantry_expression *gantry_make_library_call(gantry_parser *parser, const gantry_token *at, const char *stem,
                                            const char *suffix, gantry_c_type result,
                                            gantry_expression *const *arguments, size_t count);

/* Sets a new temporary to the value, and gives its name. */
gantry_expression *gantry_make_temporary(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *value);
/* Gives an expression that has the value's present value, and can be repeated and moved. */
gantry_expression *gantry_keep_value(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *value);
/* Gives one that is the same object, and can be repeated. */
gantry_expression *gantry_keep_place(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *place);
/* Where the order of the values' evaluation would show, keeps enough of them to make it first to last. */
void gantry_keep_order(gantry_parser *parser, gantry_prologue *prologue, gantry_expression **values, size_t count);
bool gantry_effects_conflict(uint8_t a, uint8_t b);

void gantry_prologue_add(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *step);
gantry_expression *gantry_prologue_finish(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *value);

/* ---- constants.c ------------------------------------------------------------------------------------------------- */

/* Each wraps or rounds to the type. */
gantry_expression *gantry_make_integer(gantry_parser *parser, const gantry_token *at, gantry_c_type type,
                                       uint64_t bits);
gantry_expression *gantry_make_real(gantry_parser *parser, const gantry_token *at, gantry_c_type type, double real);

/* Gives NULL for a NaN, whose bits would not survive as a number. */
gantry_expression *gantry_make_from_bits(gantry_parser *parser, const gantry_token *at, gantry_c_type type,
                                         uint64_t bits);

static inline bool gantry_is_constant(const gantry_expression *value) {
    return value->kind == GANTRY_EXPRESSION_CONSTANT;
}

gantry_expression *gantry_fold_conversion(gantry_parser *parser, const gantry_expression *constant, gantry_c_type type);
/* The operands have been converted. Gives NULL for a division by zero. */
gantry_expression *gantry_fold_binary(gantry_parser *parser, const gantry_token *at, int code, gantry_c_type type,
                                      const gantry_expression *left, const gantry_expression *right);

/* ---- conversions.c ----------------------------------------------------------------------------------------------- */

/* An operand's value: an array or a function becomes a pointer, and a constant variable its value. */
gantry_expression *gantry_make_value(gantry_parser *parser, gantry_expression *operand);
/* That, with narrow integers as int and halves as float. */
gantry_expression *gantry_make_promoted(gantry_parser *parser, gantry_expression *operand);
/* An integer that is not zero if the operand isn't. */
gantry_expression *gantry_make_truth(gantry_parser *parser, gantry_expression *operand);
gantry_expression *gantry_make_cast(gantry_parser *parser, const gantry_token *at, gantry_expression *operand,
                                    gantry_c_type type);
/* As assignment does. `purpose` is such as "an argument". */
gantry_expression *gantry_make_converted(gantry_parser *parser, gantry_expression *operand, gantry_c_type type,
                                         const char *purpose);
gantry_expression *gantry_make_bit_cast(gantry_parser *parser, const gantry_token *at, gantry_expression *operand,
                                        gantry_c_type type);

/* The usual arithmetic conversions' type, for two promoted numbers. */
gantry_c_type gantry_common_type(gantry_parser *parser, gantry_c_type a, gantry_c_type b);
/* What two pointers can both become; a NULL `bare` if nothing. */
gantry_c_type gantry_common_pointer(gantry_parser *parser, const gantry_expression *a, const gantry_expression *b);

/* ---- places.c: objects and their parts --------------------------------------------------------------------------- */

gantry_expression *gantry_make_address(gantry_parser *parser, const gantry_token *at, gantry_expression *place);
gantry_expression *gantry_make_decayed(gantry_parser *parser, gantry_expression *array);
/* A literal's characters are const here, but not in C's rules for types. */
bool gantry_points_into_string(const gantry_expression *pointer);
gantry_expression *gantry_make_dereference(gantry_parser *parser, const gantry_token *at, gantry_expression *pointer);
gantry_expression *gantry_make_index(gantry_parser *parser, const gantry_token *at, gantry_expression *base,
                                     gantry_expression *index);
gantry_expression *gantry_make_member(gantry_parser *parser, const gantry_token *at, gantry_expression *record,
                                      const gantry_member *member);
gantry_expression *gantry_make_named_member(gantry_parser *parser, gantry_expression *record, const gantry_token *name);
/* A record without `volatile`, with which C++ can't copy one. */
gantry_expression *gantry_make_steady(gantry_parser *parser, gantry_expression *record);
/* Gives a compound literal an object of its own. */
gantry_expression *gantry_make_object(gantry_parser *parser, gantry_expression *value);

gantry_expression *gantry_make_assignment(gantry_parser *parser, const gantry_token *at, gantry_expression *place,
                                          gantry_expression *value);
/* place += value, or with another operator's `code`. */
gantry_expression *gantry_make_update(gantry_parser *parser, const gantry_token *at, int code, gantry_expression *place,
                                      gantry_expression *value, bool gives_old_value);

/* ---- operators.c ------------------------------------------------------------------------------------------------- */

gantry_expression *gantry_make_unary(gantry_parser *parser, const gantry_token *at, gantry_expression *operand);
gantry_expression *gantry_make_binary(gantry_parser *parser, const gantry_token *at, int code, gantry_expression *left,
                                      gantry_expression *right);
gantry_expression *gantry_make_conditional(gantry_parser *parser, const gantry_token *at, gantry_expression *condition,
                                           gantry_expression *yes, gantry_expression *no);

/* The type of those operands that are vectors, to which it suits the others; a NULL `bare` if none is. */
gantry_c_type gantry_common_vector(gantry_parser *parser, const gantry_token *at, gantry_expression **operands,
                                   size_t count);

/* Makes a vector of `type` by calling `make` with each element of the operands that are vectors, and with the others as
 * they are. Those must be numbers, and the vectors of one length. */
typedef gantry_expression *gantry_element_function(gantry_parser *parser, gantry_expression **operands,
                                                   const void *user);
gantry_expression *gantry_make_elementwise(gantry_parser *parser, const gantry_token *at, gantry_c_type type,
                                           gantry_expression **operands, size_t count, gantry_element_function *make,
                                           const void *user);

#endif
