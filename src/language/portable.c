/* The stages are in source/. Each uses only those on its own line and above it:
 *
 *     token, reader, lexer                           words, limits and failure; text to tokens
 *     types, parser, declarations, tags, expression  C's types and constants, which need each other
 *     macros, built_in, expander                     defining and expanding macros
 *     includes, directives, preprocessor             files to one list of expanded tokens
 *     calls, kernels, scanner                        that list to facts
 *     emitter                                        that list to text */
#include "language/portable.h"

#include "language/emitter.h"
#include "language/scanner.h"

gantry_status gantry_portable_read(const gantry_source *source, gantry_snapshot *files, const char *const *predefined,
                                   gantry_arena *arena, gantry_buffer *expanded, gantry_program_facts *facts) {
    gantry_reader reader;
    gantry_preprocessed program = {0};
    size_t start = expanded->size;
    *facts = (gantry_program_facts){0};
    files = files ? gantry_snapshot_retain(files) : gantry_snapshot_create(NULL);
    if (!files) return GANTRY_FAIL_MEMORY();
    bool ok = gantry_reader_start(&reader) && gantry_preprocess(&reader, source, files, predefined, &program) &&
              gantry_scan(&reader, gantry_tokens(&program.tokens), arena, facts) &&
              gantry_emit(&reader, &program, expanded);
    if (!ok) {
        *facts = (gantry_program_facts){0};
        gantry_buffer_truncate(expanded, start);
    }
    gantry_buffer_free(&program.tokens);
    gantry_buffer_free(&program.pragmas);
    gantry_reader_free(&reader);
    gantry_snapshot_release(files);
    return reader.status;
}
