#include "abi.h"

#include <ctype.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"

void abi_expect_constants(const abi_constant *constants) {
    for (const abi_constant *constant = constants; constant->name; constant++)
        if (constant->own != constant->real)
            FAIL("%s is %lld, not %lld", constant->name, constant->real, constant->own);
}

void abi_expect_symbols(const abi_symbol *symbols, const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library) FAIL("%s", dlerror());
    for (const abi_symbol *symbol = symbols; symbol->name; symbol++) {
        EXPECT_TEXT(symbol->name, symbol->declared_name);
        if (!symbol->same_type) FAIL("%s has another signature in the vendor's header", symbol->name);
        if (!dlsym(library, symbol->name)) FAIL("%s doesn't export %s", path, symbol->name);
    }
}

void abi_expect_same_layout(void) {
    for (const abi_measure *own = abi_own_layout, *real = abi_real_layout; own->expression; own++, real++)
        if (own->may_be_larger ? own->value < real->value : own->value != real->value)
            FAIL("%s is %" PRIu64 ", not %" PRIu64, own->expression, real->value, own->value);
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

static bool has_word(const char *text, const char *word, size_t length) {
    for (size_t step; *text; text += step ? step : 1) {
        step = word_length(text);
        if (step == length && strncmp(text, word, length) == 0) return true;
    }
    return false;
}

static bool is_measured(const char *word, size_t length) {
    for (const abi_measure *measure = abi_own_layout; measure->expression; measure++)
        if (has_word(measure->expression, word, length)) return true;
    return has_word("room hidden", word, length);
}

/* A declared name is a word before a semicolon, a comma or a bracket, outside parameter lists; or that of a pointer to
 * a function. */
void abi_expect_complete_layout(const char *path) {
    gantry_buffer header = {0};
    EXPECT_OK(gantry_file_read(path, 1 << 20, &header));
    int depth = 0, declared = 0;
    for (const char *at = header.data; *at;) {
        size_t length = word_length(at);
        if (length && ((depth == 0 && strchr(";,[", at[length])) || strncmp(at + length, ")(", 2) == 0)) {
            if (!is_measured(at, length)) FAIL("%s declares %.*s, which the layout lacks", path, (int)length, at);
            declared++;
        }
        depth += (*at == '(') - (*at == ')');
        at = strncmp(at, "/*", 2) == 0 ? strstr(at, "*/") : at + (length ? length : 1);
    }
    gantry_buffer_free(&header);
    EXPECT(declared > 0);
}
