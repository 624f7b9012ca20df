/* The conversions in one of printf's formats. The front end checks arguments by them, and the host prints by them. */
#ifndef GANTRY_MODEL_CONVERSION_H
#define GANTRY_MODEL_CONVERSION_H

#include <stdbool.h>
#include <stdint.h>

/* A width or a precision is one of the first two, or at most the third. */
enum { GANTRY_FIELD_ABSENT = -1, GANTRY_FIELD_ARGUMENT = -2, GANTRY_FIELD_MOST = 4096 };

typedef enum gantry_conversion_kind {
    GANTRY_CONVERTS_NOTHING, /* %% */
    GANTRY_CONVERTS_SIGNED,
    GANTRY_CONVERTS_UNSIGNED,
    GANTRY_CONVERTS_CHARACTER,
    GANTRY_CONVERTS_REAL,
    GANTRY_CONVERTS_TEXT,
    GANTRY_CONVERTS_POINTER
} gantry_conversion_kind;

typedef struct gantry_conversion {
    gantry_conversion_kind kind;
    char letter;
    char flags[6]; /* each of "-+ #0" at most once */
    uint8_t bytes; /* of an integer */
    int width, precision;
} gantry_conversion;

/* Reads from a % to the end of its conversion, or as far as makes sense. Gives NULL, or what is wrong with it. */
const char *gantry_conversion_read(const char **cursor, gantry_conversion *conversion);

#endif
