/* PTX in its parsed form, which every pass works on. A module lists its variables and functions. A function's body is
 * parsed as it is walked, one statement at a time, so even a huge one takes little memory.
 *
 * Everything keeps its span of the source. Only the structure is checked: whether an instruction exists, and whether
 * its operands suit it, is for a pass or the driver to judge. */
#ifndef GANTRY_PTX_MODULE_H
#define GANTRY_PTX_MODULE_H

#include <string.h>

#include "base/name_index.h"
#include "model/facts.h"

/* A piece of the text. One that is absent is zeroed. */
typedef struct gantry_ptx_span {
    const char *text;
    size_t length;
} gantry_ptx_span;

static inline const char *gantry_ptx_end(gantry_ptx_span span) {
    return span.text + span.length;
}

static inline gantry_ptx_span gantry_ptx_between(const char *start, const char *end) {
    return (gantry_ptx_span){start, (size_t)(end - start)};
}

static inline bool gantry_ptx_starts(gantry_ptx_span span, const char *text) {
    return span.length >= strlen(text) && memcmp(span.text, text, strlen(text)) == 0;
}

static inline bool gantry_ptx_is(gantry_ptx_span span, const char *text) {
    return span.length == strlen(text) && gantry_ptx_starts(span, text);
}

static inline bool gantry_ptx_contains(gantry_ptx_span span, const char *text) {
    return span.length && memmem(span.text, span.length, text, strlen(text));
}

static inline bool gantry_ptx_is_among(gantry_ptx_span span, const char *const *words) {
    while (*words && !(span.length && **words == *span.text && gantry_ptx_is(span, *words))) words++;
    return *words != NULL;
}

#define GANTRY_PTX_IS_ANY(span, ...) gantry_ptx_is_among(span, (const char *const[]){__VA_ARGS__, NULL})

typedef struct gantry_ptx_variable {
    gantry_ptx_span name, space, type; /* as "table", ".global" and ".u32" */
    gantry_ptx_span initializer;       /* what follows the "=" */
    gantry_ptx_span alignment_text;    /* ".align 4" */
    uint64_t elements;                 /* of its vector and its array; 0 unless plain numbers give them */
    uint32_t alignment;                /* or 0 */
    uint32_t numbered;                 /* 4 for %r<4>, which declares %r0 to %r3; else 0 */
    bool is_external, is_array, is_unsized, is_pointer;
    const struct gantry_ptx_variable *next; /* in its declaration or list */
} gantry_ptx_variable;

/* Whether it is in global or constant memory, and no texture's handle. */
static inline bool gantry_ptx_is_data(const gantry_ptx_variable *variable) {
    return GANTRY_PTX_IS_ANY(variable->space, ".global", ".const") &&
           !GANTRY_PTX_IS_ANY(variable->type, ".texref", ".samplerref", ".surfref");
}

typedef struct gantry_ptx_function {
    gantry_ptx_span name;
    const gantry_ptx_variable *results, *parameters;
    gantry_ptx_span parameter_list; /* between its brackets; NULL without any */
    gantry_ptx_span body;           /* likewise */
    gantry_ptx_span alias;          /* the function that this is another name for */
    bool is_kernel, is_external, is_variadic;
    /* A kernel's attributes, or zeros */
    bool explicit_cluster;
    uint32_t max_group_size[3], required_group_size[3], required_cluster_size[3], max_cluster_groups;
} gantry_ptx_function;

/* A name, a number or a string within an operand. */
typedef struct gantry_ptx_term {
    gantry_ptx_span text;
    gantry_ptx_span component; /* the ".x" of %tid.x */
    uint64_t value;            /* an integer's, without the sign */
    bool is_name, is_integer;
    char sign; /* '-', '!' or 0 */
} gantry_ptx_term;

typedef enum gantry_ptx_shape {
    GANTRY_PTX_SUM,     /* %r1, or table+8 */
    GANTRY_PTX_ADDRESS, /* [%rd1+-4], also a sum */
    GANTRY_PTX_VECTOR,  /* {%f1, %f2} */
    GANTRY_PTX_LIST,    /* (param0, param1) */
    GANTRY_PTX_PAIR     /* %r1|%p1 */
} gantry_ptx_shape;

typedef struct gantry_ptx_operand {
    gantry_ptx_span text; /* between its brackets, if it has them */
    const gantry_ptx_term *terms;
    uint32_t term_count;
    gantry_ptx_shape shape;
    bool is_compound; /* it has other operators or brackets than its shape's, as in 4*8 or [image, {%f1, %f2}] */
} gantry_ptx_operand;

typedef struct gantry_ptx_position {
    uint64_t file, line; /* a line of 0 is none */
} gantry_ptx_position;

typedef enum gantry_ptx_kind {
    GANTRY_PTX_STRAY, /* a token that begins no statement */
    GANTRY_PTX_INSTRUCTION,
    GANTRY_PTX_LABEL,
    GANTRY_PTX_OPEN, /* a nested scope */
    GANTRY_PTX_CLOSE,
    GANTRY_PTX_DECLARATION,
    GANTRY_PTX_FUNCTION,  /* declared or defined */
    GANTRY_PTX_PROTOTYPE, /* .callprototype, which the label before it names */
    GANTRY_PTX_DEBUG,     /* .loc, .file or .section */
    GANTRY_PTX_DIRECTIVE  /* any other, such as .pragma or .branchtargets; it has modifiers and operands */
} gantry_ptx_kind;

typedef struct gantry_ptx_statement {
    gantry_ptx_kind kind;
    uint32_t modifier_count, operand_count, term_count;
    gantry_ptx_span text;
    gantry_ptx_span name;  /* the opcode, the label or the directive */
    gantry_ptx_span guard; /* "%p1" or "!%p1" */
    const gantry_ptx_span *modifiers;
    const gantry_ptx_operand *operands;
    const gantry_ptx_term *terms;         /* those of all the operands, in order */
    const gantry_ptx_variable *variables; /* that it declares */
    union {
        const gantry_ptx_function *function; /* or prototype */
        struct {                             /* of a .loc */
            gantry_ptx_position position, inlined_at;
        };
        struct { /* of a .file */
            uint64_t file;
            gantry_ptx_span path;
        };
    };
    const struct gantry_ptx_scope *scope;    /* the variables that it can name */
    const struct gantry_ptx_statement *next; /* in the module */
} gantry_ptx_statement;

typedef struct gantry_ptx_module {
    const gantry_source *source;
    uint32_t version, architecture;         /* 87 for 8.7, and 90 for sm_90 */
    gantry_ptx_span header;                 /* from .version to .address_size */
    gantry_ptx_span debug_option;           /* ", debug" */
    const gantry_ptx_statement *statements; /* its declarations, functions and debugging information */
    gantry_name_index function_names;
    gantry_ptx_function **functions; /* by their names' numbers: the definition, or else the first declaration */
    struct gantry_ptx_scope *scope;
} gantry_ptx_module;

/* Whether the text begins as PTX does. */
bool gantry_ptx_is_module(const gantry_source *source);

/* The module lives in `arena`, and points into the source. Fails with "invalid_program", the line and the cause. */
gantry_status gantry_ptx_parse(const gantry_source *source, gantry_arena *arena, gantry_ptx_module *module);

/* The statement and its arrays last until this returns, and its variables until the walk ends. */
typedef gantry_status gantry_ptx_visitor(void *context, const gantry_ptx_statement *statement);

/* Visits each statement of a function's body, if it has one. It ends at a failure, the parser's or the visitor's. */
gantry_status gantry_ptx_walk(const gantry_ptx_module *module, const gantry_ptx_function *function,
                              gantry_ptx_visitor *visit, void *context);

/* What a name means in a scope: the innermost variable, parameter or register, or NULL. */
const gantry_ptx_variable *gantry_ptx_find_variable(const struct gantry_ptx_scope *scope, gantry_ptx_span name);

static inline const gantry_ptx_function *gantry_ptx_find_function(const gantry_ptx_module *module,
                                                                  gantry_ptx_span name) {
    uint32_t number;
    return gantry_name_index_find(&module->function_names, name.text, name.length, &number) ? module->functions[number]
                                                                                            : NULL;
}

/* Fails with "file:line: expected <what>, found <the token at `at`>". */
#define GANTRY_PTX_EXPECTED(source, at, what) (gantry_ptx_record_expected(source, at, what), GANTRY_ERROR_PROGRAM)
void gantry_ptx_record_expected(const gantry_source *source, const char *at, const char *what);

#endif
