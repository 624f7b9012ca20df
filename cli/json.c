#include "json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_bytes(json_writer *json, const char *bytes, size_t count) {
    if (json->out_of_memory) return;
    if (json->size + count >= json->capacity) {
        size_t capacity = 2 * (json->size + count) + 256;
        char *text = realloc(json->text, capacity);
        json->out_of_memory = !text;
        if (!text) return;
        json->text = text;
        json->capacity = capacity;
    }
    memcpy(json->text + json->size, bytes, count);
    json->size += count;
}

static void append(json_writer *json, const char *text) {
    append_bytes(json, text, strlen(text));
}

/* The length of the UTF-8 sequence at `text`; 0 if it is cut short, overlong, a surrogate or past U+10FFFF. */
static size_t sequence_length(const unsigned char *text) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80) return 1;
    if (text[0] < 0xc0 || text[0] >= 0xf8) return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

static void append_quoted(json_writer *json, const char *text) {
    append(json, "\"");
    while (*text) {
        unsigned char first = (unsigned char)*text;
        size_t length = sequence_length((const unsigned char *)text);
        char escape[8];
        if (first == '"' || first == '\\' || first == '\n') {
            snprintf(escape, sizeof escape, "\\%c", first == '\n' ? 'n' : first);
            append(json, escape);
        } else if (first < ' ' || length == 0) {
            snprintf(escape, sizeof escape, "\\u%04x", length ? first : 0xfffd);
            append(json, escape);
        } else {
            append_bytes(json, text, length);
        }
        text += length ? length : 1;
    }
    append(json, "\"");
}

static void start_value(json_writer *json, const char *key) {
    if (json->size > 0 && !strchr("{[", json->text[json->size - 1])) append(json, ", ");
    if (!key) return;
    append_quoted(json, key);
    append(json, ": ");
}

void json_open_object(json_writer *json, const char *key) {
    start_value(json, key);
    append(json, "{");
}

void json_close_object(json_writer *json) {
    append(json, "}");
}

void json_open_array(json_writer *json, const char *key) {
    start_value(json, key);
    append(json, "[");
}

void json_close_array(json_writer *json) {
    append(json, "]");
}

void json_string(json_writer *json, const char *key, const char *text) {
    start_value(json, key);
    append_quoted(json, text);
}

void json_number(json_writer *json, const char *key, uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    start_value(json, key);
    append(json, digits);
}

void json_numbers(json_writer *json, const char *key, const uint64_t *values, uint32_t count) {
    json_open_array(json, key);
    for (uint32_t i = 0; i < count; i++) json_number(json, NULL, values[i]);
    json_close_array(json);
}

void json_triple(json_writer *json, const char *key, const uint32_t values[3]) {
    json_numbers(json, key, (const uint64_t[]){values[0], values[1], values[2]}, 3);
}

void json_list(json_writer *json, const char *key, const char *words) {
    json_open_array(json, key);
    for (size_t length; *words; words += length + (words[length] == ',')) {
        char word[128];
        length = strcspn(words, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, words);
        json_string(json, NULL, word);
    }
    json_close_array(json);
}

void json_boolean(json_writer *json, const char *key, bool value) {
    start_value(json, key);
    append(json, value ? "true" : "false");
}

void json_keep(json_writer *json) {
    json->kept_size = json->size;
}

void json_rewind(json_writer *json) {
    json->size = json->kept_size;
}

bool json_finish(json_writer *json) {
    append(json, "}\n");
    bool whole = !json->out_of_memory;
    if (whole) {
        putchar('{');
        fwrite(json->text, 1, json->size, stdout);
    } else {
        puts("{\"error\": {\"reason\": \"out_of_memory\", \"message\": \"the host is out of memory\"}}");
    }
    free(json->text);
    *json = (json_writer){0};
    return whole;
}
