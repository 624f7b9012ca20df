#include "argument.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "failure.h"
#include "sizes.h"

static double round_to_half(double value, kernel_argument *argument) {
    bool is_bfloat = argument->type == GANTRY_TYPE_BFLOAT;
    argument->value.u16 = is_bfloat ? gantry_bf16_from_double(value) : gantry_f16_from_double(value);
    return is_bfloat ? gantry_bf16_to_double(argument->value.u16) : gantry_f16_to_double(argument->value.u16);
}

static bool parse_float(const char *word, const char *text, kernel_argument *argument) {
    char *end;
    double value;
    errno = 0;
    /* strtof rounds once, where going through a double would round twice. */
    if (argument->size == sizeof(float))
        value = argument->value.f32 = strtof(text, &end);
    else
        value = argument->value.f64 = strtod(text, &end);
    if (end == text || *end) return FAIL_USAGE("%s: '%s' is not a number such as 2.5 or -1e-3", word, text);
    double rounded = argument->size == sizeof(uint16_t) ? round_to_half(value, argument) : value;
    if ((errno == ERANGE || rounded != value) && (isinf(rounded) || rounded == 0))
        return FAIL_USAGE("%s: '%s' is outside the range of its type", word, text);
    return true;
}

static bool parse_integer(const char *word, const char *text, kernel_argument *argument) {
    bool negative = *text == '-', is_signed = argument->type == GANTRY_TYPE_SIGNED;
    uint64_t magnitude;
    if (!size_parse(word, text + (negative || *text == '+'), 0, UINT64_MAX, &magnitude)) return false;
    uint64_t most = UINT64_MAX >> (64 - 8 * argument->size + is_signed), most_negative = is_signed ? most + 1 : 0;
    if (magnitude > (negative ? most_negative : most))
        return FAIL_USAGE("%s: the type holds %s%" PRIu64 " to %" PRIu64, word, is_signed ? "-" : "", most_negative,
                          most);
    uint64_t bits = negative ? -magnitude : magnitude;
    switch (argument->size) {
    case 1: argument->value.u8 = (uint8_t)bits; break;
    case 2: argument->value.u16 = (uint16_t)bits; break;
    case 4: argument->value.u32 = (uint32_t)bits; break;
    default: argument->value.u64 = bits;
    }
    return true;
}

static bool parse_local(const char *word, const char *text, kernel_argument *argument) {
    uint64_t bytes;
    if (!size_parse(word, text, 0, UINT32_MAX, &bytes)) return false;
    argument->type = GANTRY_TYPE_LOCAL;
    argument->size = (uint32_t)bytes;
    return true;
}

static bool copy_path(const char *word, const char *start, const char *end, char **path) {
    if (start == end) return FAIL_USAGE("%s: a file name is missing", word);
    *path = strndup(start, (size_t)(end - start));
    return *path || FAIL_MEMORY();
}

static bool parse_in(const char *word, const char *text, kernel_argument *argument) {
    return copy_path(word, text, strchr(text, '\0'), &argument->input_path);
}

/* Split from the right, since only the path can hold a colon. */
static bool parse_out(const char *word, const char *text, kernel_argument *argument) {
    const char *shape = strrchr(text, ':'), *type = shape ? memrchr(text, ':', (size_t)(shape - text)) : NULL;
    if (!type) return FAIL_USAGE("%s: write out=FILE:TYPE:SHAPE, as in out=y.npy:f32:1000", word);
    host_array *array = &argument->array;
    array->type = element_type_named(type + 1, (size_t)(shape - type - 1));
    if (!array->type) return FAIL_USAGE("%s: the type must be one of %s", word, ELEMENT_TYPE_NAMES);
    return size_parse_list(word, shape + 1, 0, UINT64_MAX, ARRAY_MAX_DIMENSIONS, array->shape, &array->dimensions) &&
           (array_measure(array) || FAIL_USAGE("%s: no array can be that large", word)) &&
           copy_path(word, text, type, &argument->output_path);
}

static bool names_a_file(const char *start, const char *end) {
    char *path = strndup(start, (size_t)(end - start));
    struct stat status;
    bool found = path && stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
    free(path);
    return found;
}

/* Of several colons, the one that parts the paths is the one that has a file's name before it. */
static bool parse_inout(const char *word, const char *text, kernel_argument *argument) {
    const char *split = strchr(text, ':');
    if (!split) return FAIL_USAGE("%s: write inout=OLD:NEW, as in inout=old.npy:new.npy", word);
    if (split != strrchr(text, ':')) {
        int files = 0;
        for (const char *colon = split; colon; colon = strchr(colon + 1, ':'))
            if (names_a_file(text, colon)) split = colon, files++;
        if (files == 0) return FAIL("file_not_found", "%s: no part before a colon names a file", word);
        if (files > 1) return FAIL_USAGE("%s: several parts before a colon name files; rename one", word);
    }
    return copy_path(word, text, split, &argument->input_path) &&
           copy_path(word, split + 1, strchr(split, '\0'), &argument->output_path);
}

static const struct {
    const char *prefix;
    bool (*parse)(const char *word, const char *text, kernel_argument *argument);
} forms[] = {{"in=", parse_in}, {"out=", parse_out}, {"inout=", parse_inout}, {"local=", parse_local}};

bool argument_parse(const char *word, kernel_argument *argument) {
    *argument = (kernel_argument){.type = GANTRY_TYPE_POINTER, .size = sizeof(void *)};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        size_t length = strlen(forms[i].prefix);
        if (strncmp(word, forms[i].prefix, length) == 0) return forms[i].parse(word, word + length, argument);
    }
    const char *equals = strchr(word, '=');
    const element_type *type = equals ? element_type_named(word, (size_t)(equals - word)) : NULL;
    if (!type || type->scalar_type == GANTRY_TYPE_UNKNOWN)
        return FAIL_USAGE("'%s' is not an argument: write in=FILE, out=FILE:TYPE:SHAPE, inout=OLD:NEW, local=BYTES, or "
                          "TYPE=VALUE with one of %s",
                          word, SCALAR_TYPE_NAMES);
    argument->type = type->scalar_type;
    argument->size = type->size;
    bool is_float = argument->type == GANTRY_TYPE_FLOAT || argument->type == GANTRY_TYPE_BFLOAT;
    return (is_float ? parse_float : parse_integer)(word, equals + 1, argument);
}

void argument_free(kernel_argument *argument) {
    free(argument->input_path);
    free(argument->output_path);
    free(argument->array.data);
}
