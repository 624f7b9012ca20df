/* Builds one JSON object in memory, so that a command which fails midway leaves no half of it on standard output.
 * `key` names the value in an object, and is NULL in an array. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct json_writer {
    char *text; /* the members of the outermost object, without its braces */
    size_t size, capacity;
    size_t kept_size;
    bool out_of_memory;
} json_writer;

void json_open_object(json_writer *json, const char *key);
void json_close_object(json_writer *json);
void json_open_array(json_writer *json, const char *key);
void json_close_array(json_writer *json);

/* Bytes that aren't UTF-8, as in a Latin-1 path or compiler's log, become U+FFFD. */
void json_string(json_writer *json, const char *key, const char *text);
void json_number(json_writer *json, const char *key, uint64_t value);
void json_numbers(json_writer *json, const char *key, const uint64_t *values, uint32_t count);
void json_triple(json_writer *json, const char *key, const uint32_t values[3]);
void json_list(json_writer *json, const char *key, const char *words); /* an array, of "a,b" */
void json_boolean(json_writer *json, const char *key, bool value);

/* json_rewind drops all that was written since json_keep, or since the start. Keep only whole outermost members. */
void json_keep(json_writer *json);
void json_rewind(json_writer *json);

/* Prints the object on one line, and frees it. Fails if it didn't fit in memory. */
bool json_finish(json_writer *json);

#endif
