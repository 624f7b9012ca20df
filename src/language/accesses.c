#include "language/accesses.h"

static bool is_item(gantry_c_type type) {
    return type.bare->shape == GANTRY_SHAPE_ITEM || type.bare->shape == GANTRY_SHAPE_GROUP_ITEM;
}

bool gantry_type_is_memory(gantry_c_type type) {
    if (is_item(type) || type.bare->shape == GANTRY_SHAPE_VOID) return false;
    return type.bare->layout.obstacle || type.bare->layout.has_array_or_union;
}

static bool is_name(const gantry_token *token) {
    return gantry_token_is_identifier(token) && !gantry_token_is_in_other_name_space(token);
}

static bool names(const gantry_token *token, gantry_symbol_kind kind) {
    return is_name(token) && token->word->symbol && token->word->symbol->kind == kind;
}

static bool is_step(const gantry_token *token) {
    return gantry_token_is(token, "++") || gantry_token_is(token, "--");
}

static bool leads_through_pointer(const gantry_token *token) {
    return gantry_token_code(token) == '[' || gantry_token_code(token) == GANTRY_CODE_ARROW;
}

static bool begins_with(const gantry_token *token, const char *prefix) {
    return strncmp(token->word->text, prefix, strlen(prefix)) == 0;
}

/* ---- Private memory ---------------------------------------------------------------------------------------------- */

/* Whether the address of the operand that begins here can be private. */
static bool can_be_private(const gantry_token *operand) {
    while (gantry_token_code(operand) == '(') operand++;
    if (names(operand, GANTRY_SYMBOL_GLOBAL)) return false;
    return !names(operand, GANTRY_SYMBOL_LOCAL) || operand->word->symbol->type.bare->shape != GANTRY_SHAPE_POINTER ||
           !leads_through_pointer(operand + 1);
}

/* Whether an `&` after this token has two operands. After a cast it has one, which `parentheses_make_memory` sees. */
static bool ends_operand(const gantry_token *token) {
    int code = gantry_token_code(token);
    return code == ')' || code == ']' || token->kind == GANTRY_TOKEN_NUMBER || gantry_token_is_identifier(token);
}

static bool parentheses_make_memory(const gantry_token *opening) {
    const gantry_token *after = opening + opening->span + 1;
    int code = gantry_token_code(after);
    /* This may be a member of a copy, as in `(near ? a[0] : a[1]).values[i]`. A call is judged by its function. */
    if (code == '.') return !names(opening - 1, GANTRY_SYMBOL_GLOBAL);
    return gantry_begins_type(opening + 1) && (code == '{' || (code == '&' && can_be_private(after + 1)));
}

/* Whether what follows an item's name leaves it in registers: all but a member with no constant subscript does. */
static bool keeps_item_in_registers(const gantry_token *next) {
    if (gantry_token_code(next) != '.') return true;
    if (!gantry_token_is_identifier(next + 1) || gantry_token_code(next + 2) != '[' || next[2].span != 2) return false;
    return next[3].kind == GANTRY_TOKEN_NUMBER || names(next + 3, GANTRY_SYMBOL_ENUMERATOR);
}

/* A name that the program hasn't declared may be a type, which hides a declaration, or a compiler's extension. The
 * functions of the language and of the maths library are neither. */
static bool is_mystery(const gantry_token *name) {
    const gantry_word *word = name->word;
    if (word->macro || gantry_token_is(name, "break") || gantry_token_is(name, "continue")) return false;
    bool is_type = word->length > 2 && strcmp(word->text + word->length - 2, "_t") == 0;
    return is_type || begins_with(name, "_") || gantry_token_code(name + 1) != '(';
}

bool gantry_token_makes_memory(const gantry_token *token) {
    if (gantry_token_code(token) == '&') return !ends_operand(token - 1) && can_be_private(token + 1);
    if (gantry_token_code(token) == '(') return parentheses_make_memory(token);
    if (!is_name(token)) return false;
    const gantry_symbol *symbol = token->word->symbol;
    if (!symbol) return is_mystery(token);
    return symbol->kind == GANTRY_SYMBOL_LOCAL && is_item(symbol->type) && !keeps_item_in_registers(token + 1);
}

/* ---- Stores ------------------------------------------------------------------------------------------------------ */

/* The `a` of an `a.b.c` that ends at `last`, if it is a local variable; or NULL. */
static const gantry_token *find_variable(const gantry_token *last) {
    while (gantry_token_is_identifier(last) && gantry_token_code(last - 1) == '.') last -= 2;
    return names(last, GANTRY_SYMBOL_LOCAL) ? last : NULL;
}

static bool is_assignment(const gantry_token *token) {
    int code = gantry_token_code(token);
    if (token->kind != GANTRY_TOKEN_PUNCTUATOR) return false;
    return code == '=' || (code == GANTRY_CODE_NONE && token->word->text[token->word->length - 1] == '=');
}

static bool step_stores(const gantry_token *step) {
    if (find_variable(step - 1)) return false;
    return !names(step + 1, GANTRY_SYMBOL_LOCAL) || leads_through_pointer(step + 2) ||
           gantry_token_code(step + 2) == '.';
}

static bool assignment_stores(const gantry_token *assignment, const gantry_token *statement) {
    const gantry_token *variable = find_variable(assignment - 1);
    if (!variable) return true;
    int before = gantry_token_code(variable - 1);
    return variable != statement && before != '(' && before != ',' && !is_assignment(variable - 1);
}

bool gantry_token_stores(const gantry_token *token, const gantry_token *statement) {
    if (is_step(token)) return step_stores(token);
    if (is_assignment(token)) return assignment_stores(token, statement);
    return is_name(token) &&
           (begins_with(token, "frexp") || begins_with(token, "modf") || begins_with(token, "remquo"));
}

bool gantry_token_may_write(const gantry_token *token) {
    if (!is_name(token)) return false;
    const gantry_token *before = token - 1, *after = token + 1;
    gantry_c_type type = token->word->symbol->type;
    bool may_be_array = type.bare->shape == GANTRY_SHAPE_ARRAY;
    for (;;) {
        if (gantry_token_code(after) == '[') {
            if (type.bare->shape == GANTRY_SHAPE_POINTER) return false;
            if (type.bare->shape == GANTRY_SHAPE_ARRAY) type = type.bare->target;
            may_be_array = type.bare->shape == GANTRY_SHAPE_ARRAY;
            after += after->span + 1;
        } else if (gantry_token_code(after) == '.' && gantry_token_is_identifier(after + 1)) {
            may_be_array = type.bare->layout.has_array_or_union;
            after += 2;
        } else if (gantry_token_code(before) == '(' && before + before->span == after && !ends_operand(before - 1) &&
                   gantry_token_code(before - 1) != GANTRY_CODE_IF &&
                   gantry_token_code(before - 1) != GANTRY_CODE_WHILE) {
            before--, after++;
        } else {
            break;
        }
    }
    if (gantry_token_code(before) == GANTRY_CODE_SIZEOF || gantry_token_code(after) == GANTRY_CODE_ARROW) return false;
    bool follows_cast = gantry_token_code(before - 1) == ')' && gantry_token_code(before - 2) == '*';
    bool gives_address = gantry_token_code(before) == '&' && (!ends_operand(before - 1) || follows_cast);
    return may_be_array || gives_address || is_assignment(after) || is_step(after) || is_step(before);
}
