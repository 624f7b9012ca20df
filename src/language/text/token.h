/* The tokens of portable source, and the words that they spell. */
#ifndef GANTRY_LANGUAGE_TEXT_TOKEN_H
#define GANTRY_LANGUAGE_TEXT_TOKEN_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

/* Code, then each spelling. A punctuator of one character has that character as its code. */
#define GANTRY_WORDS(X)                                                             \
    X(PASTE, "##", "%:%:")                                                          \
    X(ELLIPSIS, "...")                                                              \
    X(ARROW, "->")                                                                  \
    X(SHIFT_LEFT, "<<")                                                             \
    X(SHIFT_RIGHT, ">>")                                                            \
    X(LESS_EQUAL, "<=")                                                             \
    X(GREATER_EQUAL, ">=")                                                          \
    X(EQUAL, "==")                                                                  \
    X(NOT_EQUAL, "!=")                                                              \
    X(AND, "&&")                                                                    \
    X(OR, "||")                                                                     \
    X(STEP, "++", "--")                                                             \
    X(UPDATE, "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=")                       \
    X(UPDATE_SHIFT, "<<=", ">>=")                                                   \
    X(DEFINED, "defined")                                                           \
    /* Each from here on is a keyword. */                                           \
    X(HAS_INCLUDE, "__has_include")                                                 \
    X(PRAGMA, "_Pragma")                                                            \
    X(SIZEOF, "sizeof")                                                             \
    X(ALIGNOF, "_Alignof", "alignof", "__alignof__", "__alignof")                   \
    X(OFFSETOF, "offsetof", "__builtin_offsetof")                                   \
    X(GENERIC, "_Generic")                                                          \
    X(STATIC_ASSERT, "_Static_assert", "static_assert")                             \
    X(EXTENSION, "__extension__")                                                   \
    X(IF, "if")                                                                     \
    X(ELSE, "else")                                                                 \
    X(FOR, "for")                                                                   \
    X(WHILE, "while")                                                               \
    X(DO, "do")                                                                     \
    X(SWITCH, "switch")                                                             \
    X(CASE, "case")                                                                 \
    X(DEFAULT, "default")                                                           \
    X(BREAK, "break")                                                               \
    X(CONTINUE, "continue")                                                         \
    X(GOTO, "goto")                                                                 \
    X(RETURN, "return")                                                             \
    /* Each from here on can begin a declaration. */                                \
    X(VOID, "void")                                                                 \
    X(BOOL, "_Bool")                                                                \
    X(CHAR, "char")                                                                 \
    X(SHORT, "short")                                                               \
    X(INT, "int")                                                                   \
    X(LONG, "long")                                                                 \
    X(FLOAT, "float")                                                               \
    X(DOUBLE, "double")                                                             \
    X(SIGNED, "signed", "__signed__")                                               \
    X(UNSIGNED, "unsigned")                                                         \
    X(UNPORTABLE, "_Complex", "_Imaginary", "__int128", "_Atomic", "_Thread_local") \
    X(TYPEOF, "typeof", "__typeof__", "__typeof")                                   \
    X(STRUCT, "struct")                                                             \
    X(UNION, "union")                                                               \
    X(ENUM, "enum")                                                                 \
    X(TYPEDEF, "typedef")                                                           \
    X(STATIC, "static")                                                             \
    X(EXTERN, "extern")                                                             \
    X(INLINE, "inline", "__inline", "__inline__")                                   \
    X(HINT, "auto", "register", "_Noreturn")                                        \
    X(CONST, "const")                                                               \
    X(VOLATILE, "volatile", "__volatile__")                                         \
    X(RESTRICT, "restrict", "__restrict", "__restrict__")                           \
    X(CONSTANT, "GANTRY_CONSTANT")                                                  \
    X(GLOBAL, "GANTRY_GLOBAL")                                                      \
    X(LOCAL, "GANTRY_LOCAL")                                                        \
    X(ALIGNAS, "_Alignas", "alignas")                                               \
    X(ATTRIBUTE, "__attribute__", "__attribute")                                    \
    X(KERNEL, "GANTRY_KERNEL")                                                      \
    X(FUNCTION, "GANTRY_FUNCTION")                                                  \
    X(REQUIRED_GROUP_SIZE, "GANTRY_REQUIRED_GROUP_SIZE")                            \
    X(REQUIRED_SUB_GROUP_SIZE, "GANTRY_REQUIRED_SUB_GROUP_SIZE")                    \
    X(MAX_GROUP_ITEMS, "GANTRY_MAX_GROUP_ITEMS")

#define GANTRY_WORD_ENTRY(code, ...) GANTRY_WORD_##code,
enum { GANTRY_WORD_NONE = 0, GANTRY_WORD_LAST_CHARACTER = 127, GANTRY_WORDS(GANTRY_WORD_ENTRY) };
#undef GANTRY_WORD_ENTRY

/* A spelling. Each is stored once, so words compare by address, and whatever a name means is found with no search. */
typedef struct gantry_word {
    struct gantry_word *next; /* with the same hash */
    uint32_t hash, length;
    uint8_t code;
    bool is_included_once;                /* for a word that identifies a file */
    bool tells_target;                    /* a macro whose being defined, or whose value, depends on the target */
    bool is_vendors;                      /* vendor's code has used it for something that Gantry doesn't know */
    bool is_in_vendor_text, names_a_body; /* anywhere in the program; the body is a function's */
    uint16_t parameter;                   /* while a macro is being defined: its place among the parameters, from 1 */
    const char *built_in;                 /* a macro's definition that is yet to be read, as most never are */
    const char *source;                   /* for a file's name: its text, unless #line has renumbered it */
    struct gantry_macro *macro;           /* see macros.h */
    struct gantry_symbol *symbol, *tag, *label, *vendor_function; /* see tree/tree.h */
    char text[];                                                  /* followed by a NUL */
} gantry_word;

typedef enum gantry_token_kind {
    GANTRY_TOKEN_END,
    GANTRY_TOKEN_NEWLINE,
    GANTRY_TOKEN_NAME,
    GANTRY_TOKEN_NUMBER,
    GANTRY_TOKEN_CHARACTER,
    GANTRY_TOKEN_STRING,
    GANTRY_TOKEN_HEADER,     /* <a.h> or "a.h", where a header's name is due */
    GANTRY_TOKEN_PUNCTUATOR, /* or any other single character */
    GANTRY_TOKEN_UNCLOSED,   /* a quote that has no partner, which only dead text may hold */
    GANTRY_TOKEN_PRAGMA      /* a whole directive */
} gantry_token_kind;

enum {
    GANTRY_TOKEN_AFTER_SPACE = 1 << 0,
    GANTRY_TOKEN_FROM_MACRO = 1 << 1,
    GANTRY_TOKEN_NEVER_EXPAND = 1 << 2, /* a macro's name, met within its own expansion */
    GANTRY_TOKEN_VENDORS = 1 << 3,      /* written under a condition on GANTRY_TARGET_* */
    GANTRY_TOKEN_UNDER_NDEBUG = 1 << 7  /* `assert`, where that macro is defined */
};

typedef struct gantry_token {
    gantry_word *word; /* never NULL */
    const gantry_word *file;
    uint32_t line, column; /* from 1, and from 0 */
    uint32_t span;         /* for an opening bracket in a whole program: how many tokens later it closes */
    uint16_t parameter;    /* in a macro's body: the parameter that it names, from 1 */
    uint8_t kind, flags;
} gantry_token;

static inline int gantry_token_code(const gantry_token *token) {
    return token->word->code;
}

/* Lists of tokens are kept in buffers. */
static inline gantry_token *gantry_tokens(const gantry_buffer *list) {
    return (gantry_token *)(void *)list->data;
}

static inline size_t gantry_token_count(const gantry_buffer *list) {
    return list->size / sizeof(gantry_token);
}

#endif
