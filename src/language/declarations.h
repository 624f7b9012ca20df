/* The two halves of a C declaration: specifiers, such as `static const float`, and declarators, such as `*x[4]`. */
#ifndef GANTRY_LANGUAGE_DECLARATIONS_H
#define GANTRY_LANGUAGE_DECLARATIONS_H

#include "language/parser.h"

/* What makes a function a kernel. Each is the token that names it, or NULL. */
typedef struct gantry_kernel_marks {
    gantry_token *kernel, *required_group_size, *max_group_items;
} gantry_kernel_marks;

typedef struct gantry_specifiers {
    gantry_c_type type;
    gantry_attributes attributes;
    gantry_kernel_marks marks;
    bool is_typedef;
} gantry_specifiers;

typedef struct gantry_declarator {
    gantry_c_type type;
    gantry_attributes attributes; /* its own and the specifiers' */
    gantry_token *name;           /* or the token before which a name would stand */
    bool has_name;
    gantry_token *parameters; /* the '(' if it declares a function; the list itself is left unread */
} gantry_declarator;

/* Whether a token can begin specifiers, in the present scope. */
bool gantry_begins_type(const gantry_token *token);

/* Declares the tags and enumerators that it meets. A name that isn't known is taken for a type that only the device
 * knows. Marks as dropped any `static` or `inline` that GANTRY_KERNEL or GANTRY_FUNCTION implies. */
void gantry_parse_specifiers(gantry_parser *parser, gantry_specifiers *specifiers);

/* Adds any _Alignas and __attribute__ at the cursor to `attributes`. */
void gantry_parse_attributes(gantry_parser *parser, gantry_attributes *attributes);

/* Reads a struct, union or enum, from its keyword. */
gantry_c_type gantry_parse_tagged_type(gantry_parser *parser);

/* Returns whether it was understood. Either way the cursor is within no bracket that it wasn't within before. */
bool gantry_parse_declarator(gantry_parser *parser, const gantry_specifiers *specifiers, gantry_declarator *declarator);

/* Reads a type in parentheses, as in a cast, and passes them even if it wasn't understood. */
bool gantry_parse_type_name(gantry_parser *parser, gantry_c_type *type);

/* Refuses a variable, member or parameter that would itself be in local memory. */
void gantry_check_not_local(gantry_parser *parser, const gantry_declarator *declarator);

#endif
