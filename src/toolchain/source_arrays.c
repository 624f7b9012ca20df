#include "toolchain/source_arrays.h"

#include "formats/text/arrays.h"

/* A large library's headers would slow every load, and seldom size the user's arrays. */
enum { MAX_READ_BYTES = 1 << 20 };

static gantry_status add_defines(const gantry_compile_request *request, gantry_native_tokens *tokens) {
    for (const char *const *define = request->source->defines; *define; define++)
        GANTRY_TRY(gantry_native_tokens_define(tokens, *define));
    for (const char *const *option = request->options; *option; option++)
        if (strncmp(*option, "-D", 2) == 0 && ((*option)[2] || option[1]))
            GANTRY_TRY(gantry_native_tokens_define(tokens, (*option)[2] ? *option + 2 : option[1]));
    return GANTRY_OK;
}

/* A header comes before its includer, and before those that are included after it. */
static gantry_status add_file(const gantry_survey *survey, uint32_t index, uint32_t depth, bool *is_seen, size_t *room,
                              gantry_native_tokens *tokens) {
    const gantry_surveyed_file *file = &survey->files[index];
    if (is_seen[index] || depth > GANTRY_MAX_INCLUDE_DEPTH || (index && file->size > *room)) return GANTRY_OK;
    is_seen[index] = true;
    if (index) *room -= file->size;
    for (uint32_t i = 0; i < file->inclusion_count; i++)
        GANTRY_TRY(add_file(survey, file->inclusions[i].file, depth + 1, is_seen, room, tokens));
    return gantry_native_tokens_add(tokens, file->data, file->size);
}

static gantry_status read_arrays(const gantry_compile_request *request, gantry_survey *survey,
                                 gantry_native_tokens *tokens, gantry_program_facts *facts) {
    bool *is_seen = gantry_arena_allocate(&survey->arena, survey->file_count, sizeof *is_seen);
    if (!is_seen) return GANTRY_FAIL_MEMORY();
    GANTRY_TRY(add_defines(request, tokens));
    GANTRY_TRY(add_file(survey, 0, 0, is_seen, &(size_t){MAX_READ_BYTES}, tokens));
    return gantry_native_arrays_read(tokens, facts);
}

gantry_status gantry_source_arrays_read(const gantry_compile_request *request, gantry_survey *survey,
                                        gantry_program_facts *facts) {
    gantry_native_tokens tokens = {0};
    gantry_status status = read_arrays(request, survey, &tokens, facts);
    gantry_native_tokens_free(&tokens);
    return status;
}
