/* How an expression of native source depends on an item's ids, as far as its tokens show. */
#ifndef GANTRY_FORMATS_TEXT_VALUES_H
#define GANTRY_FORMATS_TEXT_VALUES_H

#include "formats/text/tokens.h"

/* The item whose local ids are the largest has a value of at least `offset` plus each of those times its step. A zeroed
 * one says nothing. */
typedef struct gantry_native_value {
    int64_t offset, step[3];
    bool is_exact;      /* it has just that value */
    uint8_t local_ids;  /* 1 << each dimension of the local id that it depends on in any way */
    bool has_group_ids; /* it depends on the group, so a test of it doesn't bound the local id */
} gantry_native_value;

static inline bool gantry_native_is(const gantry_native_token *token, const char *text) {
    return *token->text == *text && strcmp(token->text, text) == 0;
}

/* Whether it is one of the words of a list such as "local __local". */
bool gantry_native_is_among(const gantry_native_token *token, const char *words);

/* `variables` has a value for each name. */
gantry_native_value gantry_native_evaluate(const gantry_native_value *variables, const gantry_native_token *first,
                                           const gantry_native_token *end);

static inline bool gantry_native_is_constant(gantry_native_value value) {
    return value.is_exact && !value.step[0] && !value.step[1] && !value.step[2];
}

#endif
