/* Reading MessagePack in place. The first value that is cut short, or of another kind than was asked for, fails the
 * reader for good, and it then gives zeros; so read a whole document, and check once. */
#ifndef GANTRY_FORMATS_AMD_MSGPACK_H
#define GANTRY_FORMATS_AMD_MSGPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gantry_msgpack {
    const char *next;
    size_t left;
    bool failed;
} gantry_msgpack;

typedef struct gantry_msgpack_text {
    const char *data; /* in the document; never NULL, and not followed by a NUL */
    size_t length;
} gantry_msgpack_text;

/* These two give the number of pairs or elements that follow, which is never more than the bytes that are left. */
uint32_t gantry_msgpack_take_map(gantry_msgpack *reader);
uint32_t gantry_msgpack_take_array(gantry_msgpack *reader);

/* An integer from 0 to 2^32 - 1, in any encoding. */
uint32_t gantry_msgpack_take_number(gantry_msgpack *reader);
bool gantry_msgpack_take_boolean(gantry_msgpack *reader);
gantry_msgpack_text gantry_msgpack_take_text(gantry_msgpack *reader);

/* Skips one value of any kind and depth. */
void gantry_msgpack_skip(gantry_msgpack *reader);

bool gantry_msgpack_text_is(gantry_msgpack_text text, const char *expected);

#endif
