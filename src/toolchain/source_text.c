#include "toolchain/source_text.h"

#include <string.h>

#include "language/text/lexer.h"

/* A value stays on its line, and the blank line after it is for a last backslash to take. */
void gantry_source_text_add_defines(const gantry_source *source, gantry_buffer *text) {
    for (const char *const *define = source->defines; *define; define++) {
        size_t start = text->size, length = strcspn(*define, "=");
        gantry_buffer_format(text, "#define %.*s %s", (int)length, *define,
                             (*define)[length] ? *define + length + 1 : "1");
        for (size_t i = start; i < text->size; i++)
            if (text->data[i] == '\n' || text->data[i] == '\r') text->data[i] = ' ';
        gantry_buffer_append_text(text, "\n\n");
    }
}

bool gantry_define_configures_compiler(const char *define) {
    static const char *const starts[] = {"_", "NDEBUG", "CUDA_", "HIP_"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(define, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

gantry_status gantry_source_text_add_body(const gantry_source *source, gantry_buffer *text) {
    if (strlen(source->data) != source->size)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s holds a NUL byte; save it as UTF-8, not UTF-16", source->path);
    gantry_buffer_append_text(text, "#line 1 ");
    gantry_literal_append(text, source->path);
    gantry_buffer_append_text(text, "\n");
    /* A compiler takes a byte-order mark only at the very start, if at all. */
    gantry_buffer_append_text(text, source->data + (strncmp(source->data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    gantry_buffer_append_text(text, "\n\n");
    return gantry_buffer_check(text);
}
