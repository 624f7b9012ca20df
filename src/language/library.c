#include "language/library.h"

#include <stdio.h>
#include <string.h>

#include "base/name_index.h"
#include "base/numbers.h"

#define GANTRY_OMITS_DECLARATIONS_
#include <gantry/kernel.h>

#define PREFIX "gantry_"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

extern const char gantry_embedded_library[], gantry_embedded_serial_library[];

enum { MAX_NAME = 64 };

#define INTEGER(suffix, T) {#suffix, #T, "_I", sizeof(T)},
#define REAL(suffix, T) {#suffix, #T, "_F", sizeof(T)},
static const struct type {
    const char *suffix, *name, *kind;
    size_t size;
} types[] = {GANTRY_TYPES_(INTEGER, REAL)}, no_type = {"", "", "", 0};
static const char *const operations[] = {"_add", "_min", "_max", "_and", "_or", "_xor"};

typedef struct span {
    const char *text;
    size_t length;
} span;

/* A definition, and what its placeholders stand for. */
typedef struct instance {
    span definition;
    const struct type *type;
    const char *operation;
} instance;

typedef struct writer {
    gantry_arena arena;
    gantry_name_index names, seen;
    span *definitions; /* in the order of `names` */
    bool has_address_spaces;
    gantry_buffer *unit;
} writer;

/* The next name that has the prefix, or an empty one. */
static span next_name(const char *text) {
    text = strstr(text, PREFIX);
    return (span){text, text ? strspn(text, LETTERS "_") : 0};
}

/* A definition starts a line with a mark, as no comment does, and its name is the first that a bracket follows. */
static gantry_status add_definitions(writer *self, const char *text) {
    for (const char *start; (start = strstr(text, "\nGANTRY_"));) {
        span name = next_name(++start);
        while (name.text[name.length] != '(') name = next_name(name.text + name.length);
        text = strchr(start, '{') + 1;
        for (int depth = 1; depth; text++) depth += (*text == '{') - (*text == '}');

        uint32_t count = self->names.count, number;
        GANTRY_TRY(gantry_name_index_add(&self->names, &self->arena, name.text, name.length, &number));
        if (number < count) continue;
        self->definitions = gantry_arena_grow(&self->arena, self->definitions, count, sizeof *self->definitions);
        if (!self->definitions) return GANTRY_FAIL_MEMORY();
        self->definitions[count] = (span){start, (size_t)(text - start)};
    }
    return GANTRY_OK;
}

static bool take_ending(span *name, const char *ending) {
    size_t length = strlen(ending);
    if (name->length < length || memcmp(name->text + name->length - length, ending, length) != 0) return false;
    name->length -= length;
    return true;
}

static bool find(const writer *self, span name, instance *found) {
    *found = (instance){.type = &no_type, .operation = ""};
    for (size_t i = 0; i < GANTRY_COUNT_OF(types) && found->type == &no_type; i++)
        if (take_ending(&name, types[i].suffix)) found->type = &types[i];
    for (size_t i = 0; i < GANTRY_COUNT_OF(operations) && !*found->operation; i++)
        if (take_ending(&name, operations[i])) found->operation = operations[i];

    const char *suffixes[] = {found->type->suffix, found->type->kind, "_T"}, *middles[] = {found->operation, "_OP"};
    uint32_t first = UINT32_MAX, number;
    for (int i = 0; i < (found->type == &no_type ? 1 : *found->operation ? 6 : 3); i++) {
        char key[2 * MAX_NAME];
        snprintf(key, sizeof key, "%.*s%s%s", (int)name.length, name.text, middles[i / 3], suffixes[i % 3]);
        if (gantry_name_index_find(&self->names, key, strlen(key), &number) && number < first) first = number;
    }
    if (first != UINT32_MAX) found->definition = self->definitions[first];
    return first != UINT32_MAX;
}

static void fill(const instance *function, const char *space, gantry_buffer *text) {
    const struct type *type = function->type;
    const char *const words[][2] = {{"T", type->name},
                                    {"W", type->size == 8 ? "uint64_t" : "uint32_t"},
                                    {"SPACE", space},
                                    {"_T", type->suffix},
                                    {"_I", type->suffix},
                                    {"_F", type->suffix},
                                    {"_W", type->size == 8 ? "_u64" : "_u32"},
                                    {"_OP", function->operation}};
    const char *at = function->definition.text, *end = at + function->definition.length, *copied = at;
    for (size_t length; at < end; at += length ? length : 1) {
        length = (*at == '_') + strspn(at + (*at == '_'), LETTERS);
        for (size_t i = 0; length && i < GANTRY_COUNT_OF(words); i++) {
            if (strncmp(words[i][0], at, length) != 0 || words[i][0][length]) continue;
            gantry_buffer_append(text, copied, (size_t)(at - copied));
            gantry_buffer_append_text(text, words[i][1]);
            copied = at + length;
        }
    }
    gantry_buffer_format(text, "%.*s\n", (int)(end - copied), copied);
}

static void write_instance(const writer *self, const instance *function, gantry_buffer *text) {
    static const char *const spaces[] = {"__global", "__local"};
    span definition = function->definition;
    if (!self->has_address_spaces || !memmem(definition.text, definition.length, "SPACE", strlen("SPACE"))) {
        fill(function, "", text);
        return;
    }
    for (size_t i = 0; i < GANTRY_COUNT_OF(spaces); i++) {
        gantry_buffer_append_text(text, "__attribute__((overloadable)) ");
        fill(function, spaces[i], text);
    }
}

static gantry_status write_named(writer *self, const char *user) {
    for (span name = next_name(user); name.length; name = next_name(name.text + name.length)) {
        instance function;
        uint32_t number;
        if (name.length > MAX_NAME || gantry_name_index_find(&self->seen, name.text, name.length, &number) ||
            !find(self, name, &function))
            continue;
        const char *kept = gantry_arena_copy(&self->arena, name.text, name.length);
        if (!kept) return GANTRY_FAIL_MEMORY();
        GANTRY_TRY(gantry_name_index_add(&self->seen, &self->arena, kept, name.length, &number));

        gantry_buffer text = {0};
        write_instance(self, &function, &text);
        gantry_status status = text.failed ? GANTRY_FAIL_MEMORY() : write_named(self, text.data);
        gantry_buffer_append(self->unit, text.data, text.size);
        gantry_buffer_free(&text);
        GANTRY_TRY(status);
    }
    return GANTRY_OK;
}

gantry_status gantry_library_write(const gantry_dialect *dialect, uint32_t sub_group_size, const char *program,
                                   const char *support, gantry_buffer *unit) {
    writer self = {.has_address_spaces = dialect->has_address_spaces, .unit = unit};
    gantry_status status = add_definitions(&self, dialect->primitives);
    if (status == GANTRY_OK && sub_group_size == 1) status = add_definitions(&self, gantry_embedded_serial_library);
    if (status == GANTRY_OK) status = add_definitions(&self, gantry_embedded_library);
    if (status == GANTRY_OK) status = write_named(&self, program);
    if (status == GANTRY_OK) status = write_named(&self, support);
    if (status == GANTRY_OK) status = write_named(&self, dialect->entry);
    gantry_arena_free(&self.arena);
    return status;
}
