#include "npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "failure.h"

#define MAGIC "\x93NUMPY"
#define HOST_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')
#define FAIL_ARRAY(path, format, ...) FAIL("invalid_array", "'%s' " format, path, __VA_ARGS__)

enum { MAGIC_BYTES = sizeof MAGIC - 1, MAX_HEADER_BYTES = 1 << 20, DATA_ALIGNMENT = 64 };

/* ---- The header: a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } ------------ */

typedef struct header {
    char descr[32];
    bool structured, fortran_order, has_order, has_shape;
} header;

static bool take(const char **cursor, const char *token) {
    *cursor += strspn(*cursor, " \t\r\n");
    if (strncmp(*cursor, token, strlen(token)) != 0) return false;
    *cursor += strlen(token);
    return true;
}

static bool take_string(const char **cursor, char *text, size_t capacity) {
    if (!take(cursor, "'") && !take(cursor, "\"")) return false;
    const char *end = strchr(*cursor, (*cursor)[-1]);
    if (!end || (size_t)(end - *cursor) >= capacity) return false;
    snprintf(text, capacity, "%.*s", (int)(end - *cursor), *cursor);
    *cursor = end + 1;
    return true;
}

static bool take_shape(const char **cursor, host_array *array) {
    if (!take(cursor, "(")) return false;
    array->dimensions = 0;
    while (!take(cursor, ")")) {
        if (array->dimensions == ARRAY_MAX_DIMENSIONS || !isdigit((unsigned char)**cursor)) return false;
        char *end;
        array->shape[array->dimensions++] = strtoull(*cursor, &end, 10); /* array_measure refuses one that saturates */
        *cursor = end + (*end == 'L');                                   /* Python 2's long integers */
        if (!take(cursor, ",")) return take(cursor, ")");
    }
    return true;
}

static bool take_member(const char **cursor, header *fields, host_array *array) {
    char key[16];
    if (!take_string(cursor, key, sizeof key) || !take(cursor, ":")) return false;
    if (strcmp(key, "descr") == 0) {
        fields->structured = take(cursor, "[");
        return !fields->structured && take_string(cursor, fields->descr, sizeof fields->descr);
    }
    if (strcmp(key, "fortran_order") == 0) {
        fields->fortran_order = take(cursor, "True");
        fields->has_order = fields->fortran_order || take(cursor, "False");
        return fields->has_order;
    }
    fields->has_shape = strcmp(key, "shape") == 0 && take_shape(cursor, array);
    return fields->has_shape;
}

static bool take_dictionary(const char **cursor, header *fields, host_array *array) {
    if (!take(cursor, "{")) return false;
    while (!take(cursor, "}")) {
        if (!take_member(cursor, fields, array)) return false;
        if (!take(cursor, ",")) return take(cursor, "}");
    }
    return true;
}

static bool parse_header(const char *path, const char *text, header *fields, host_array *array) {
    bool parsed = take_dictionary(&text, fields, array);
    if (fields->structured) return FAIL_ARRAY(path, "holds a structured array; the types are %s", ELEMENT_TYPE_NAMES);
    if (!parsed || !fields->descr[0] || !fields->has_order || !fields->has_shape)
        return FAIL_ARRAY(path, "has a damaged header: %s", "it must give descr, fortran_order and shape");

    const char *code = fields->descr + (strchr("<>|=", fields->descr[0]) != NULL);
    if (code[0] == 'O') return FAIL_ARRAY(path, "holds pickled Python objects; the types are %s", ELEMENT_TYPE_NAMES);
    array->type = strlen(code) == 2 ? element_type_of_numpy(code[0], (uint64_t)(code[1] - '0')) : NULL;
    if (!array->type)
        return FAIL_ARRAY(path, "has elements of type '%s'; the types are %s", fields->descr, ELEMENT_TYPE_NAMES);
    return array_measure(array) || FAIL_ARRAY(path, "has a damaged header: %s", "its shape is too large to exist");
}

/* ---- Reading ----------------------------------------------------------------------------------------------------- */

static bool fail_truncated(const char *path, const char *part, size_t found, size_t needed) {
    return FAIL_ARRAY(path, "is truncated: it has %zu of the %zu bytes of its %s", found, needed, part);
}

static bool read_part(FILE *file, const char *path, const char *part, void *destination, size_t bytes) {
    size_t found = fread(destination, 1, bytes, file);
    if (ferror(file)) return FAIL_ERRNO("read", path);
    return found == bytes || fail_truncated(path, part, found, bytes);
}

static bool read_magic(FILE *file, const char *path) {
    unsigned char magic[MAGIC_BYTES] = {0};
    size_t found = fread(magic, 1, sizeof magic, file);
    if (ferror(file)) return FAIL_ERRNO("read", path);
    if (memcmp(magic, MAGIC, sizeof magic) == 0) return true;
    const char *cause = "it doesn't start like one";
    if (found == 0) cause = "it is empty";
    if (memcmp(magic, "PK", 2) == 0) cause = "it is a zip archive, as from numpy.savez";
    if (magic[0] == 0x80) cause = "it is a Python pickle";
    return FAIL_ARRAY(path, "is not a .npy file, as numpy.save writes: %s", cause);
}

static bool read_header(FILE *file, const char *path, header *fields, host_array *array) {
    unsigned char version[2], length[4] = {0};
    if (!read_magic(file, path) || !read_part(file, path, "version", version, sizeof version)) return false;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return FAIL_ARRAY(path, "is of version %d.%d; versions 1.0 to 3.0 can be read", version[0], version[1]);
    if (!read_part(file, path, "header's length", length, version[0] == 1 ? 2 : 4)) return false;
    size_t bytes = length[0] | (size_t)length[1] << 8 | (size_t)length[2] << 16 | (size_t)length[3] << 24;
    if (bytes > MAX_HEADER_BYTES) return FAIL_ARRAY(path, "has a damaged header: it claims %zu bytes", bytes);

    char *text = calloc(bytes + 1, 1);
    if (!text) return FAIL_MEMORY();
    bool ok = read_part(file, path, "header", text, bytes) && parse_header(path, text, fields, array);
    free(text);
    return ok;
}

static bool read_data(FILE *file, const char *path, host_array *array) {
    /* Checked first where the size is known, lest a large file's stump be reported as a lack of memory. */
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
        size_t left = (size_t)(status.st_size - ftello(file));
        if (left < array->bytes) return fail_truncated(path, "data", left, array->bytes);
    }
    return array_allocate(array) && read_part(file, path, "data", array->data, array->bytes);
}

bool npy_read(const char *path, host_array *array) {
    *array = (host_array){0};
    FILE *file = fopen(path, "rb");
    if (!file) return FAIL_ERRNO("read", path);
    header fields = {0};
    bool ok = read_header(file, path, &fields, array) && read_data(file, path, array);
    fclose(file);
    if (!ok) return false;
    if (fields.descr[0] == (HOST_BYTE_ORDER == '<' ? '>' : '<')) array_swap_bytes(array);
    return !fields.fortran_order || array_from_fortran_order(array);
}

/* ---- Writing ----------------------------------------------------------------------------------------------------- */

void npy_write(FILE *file, const host_array *array) {
    enum { PREFIX_BYTES = MAGIC_BYTES + 4, BYTES_PER_SIZE = sizeof ", 18446744073709551615" };
    char text[64 + ARRAY_MAX_DIMENSIONS * BYTES_PER_SIZE];
    const element_type *type = array->type;
    int length = snprintf(text, sizeof text, "{'descr': '%c%c%" PRIu32 "', 'fortran_order': False, 'shape': (",
                          type->size == 1 ? '|' : HOST_BYTE_ORDER, type->numpy_kind, type->size);
    for (uint32_t i = 0; i < array->dimensions; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%" PRIu64, i ? ", " : "", array->shape[i]);
    length += snprintf(text + length, sizeof text - (size_t)length, "%s), }", array->dimensions == 1 ? "," : "");

    int padded = ((PREFIX_BYTES + length) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - PREFIX_BYTES;
    fprintf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded & 0xff, padded >> 8, padded - 1, text);
    fwrite(array->data, 1, array->bytes, file);
}
