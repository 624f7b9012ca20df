#include "toolchain/headers/survey.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/name_index.h"
#include "base/numbers.h"
#include "formats/text/skim.h"
#include "language/text/built_in.h"
#include "model/format.h"

typedef enum option_kind { OPTION_FOLDER, OPTION_SPECIAL_FOLDER, OPTION_HEADER, OPTION_OPAQUE } option_kind;

/* The first that matches counts, so a spelling precedes those that it begins with. */
static const struct {
    const char *spelling;
    option_kind kind;
} path_options[] = {
    {"-I", OPTION_FOLDER},
    {"--include-path", OPTION_FOLDER},
    {"--include-directory", OPTION_FOLDER},
    {"-isystem", OPTION_SPECIAL_FOLDER},
    {"-iquote", OPTION_SPECIAL_FOLDER},
    {"-idirafter", OPTION_SPECIAL_FOLDER},
    {"-include-pch", OPTION_OPAQUE},
    {"-include", OPTION_HEADER},
    {"--include", OPTION_HEADER},
    {"--pre-include", OPTION_HEADER},
    {"-imacros", OPTION_HEADER},
    {"@", OPTION_OPAQUE},
    {"--options-file", OPTION_OPAQUE},
    {"-optf", OPTION_OPAQUE},
    {"-Wp,", OPTION_OPAQUE},
    {"--use-pch", OPTION_OPAQUE},
    {"-use-pch", OPTION_OPAQUE},
};

const char *const gantry_folder_variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", NULL};

typedef struct search_folder {
    const char *path; /* ends with a slash, or is empty for the working folder */
    bool is_special;  /* the compiler searches it by rules of its own */
} search_folder;

typedef struct walk {
    gantry_survey *survey;
    gantry_snapshot *snapshot;
    bool (*has_stand_in)(const char *name);
    search_folder *folders;
    uint32_t folder_count;
    gantry_name_index places, contents; /* of headers: by file and folder, and by file alone */
    gantry_hash content, stamps;
    gantry_buffer name, path;
} walk;

enum { NO_FILE = 0 }; /* nothing includes the source under that number */

static gantry_status add_folder(walk *state, const char *path, size_t length, bool is_special) {
    gantry_arena *arena = &state->survey->arena;
    char *copy = gantry_arena_allocate(arena, length + 2, 1);
    if (!copy) return GANTRY_FAIL_MEMORY();
    memcpy(copy, path, length);
    if (length && path[length - 1] != '/') copy[length] = '/';
    return GANTRY_ARENA_APPEND(arena, state->folders, state->folder_count, (search_folder){copy, is_special});
}

static gantry_status add_file(gantry_survey *survey, const char *path, const char *data, size_t size) {
    const char *copy = gantry_arena_copy(&survey->arena, path, strlen(path));
    if (!copy) return GANTRY_FAIL_MEMORY();
    return GANTRY_ARENA_APPEND(&survey->arena, survey->files, survey->file_count,
                               (gantry_surveyed_file){copy, data, .size = size});
}

/* Paths can't tell files apart: with .. or links, a cycle of includes has endless ones. The folder counts too, because
 * a file that is linked into two folders includes different neighbours in each. */
static gantry_status number_file(walk *state, char *path, const gantry_seen_file *file, uint32_t *number) {
    gantry_survey *survey = state->survey;
    size_t folder_length = gantry_path_directory_length(path);
    char first_of_name = path[folder_length];
    const gantry_seen_file *folder;
    path[folder_length] = '\0';
    gantry_status status = gantry_snapshot_look(state->snapshot, folder_length ? path : ".", &folder);
    path[folder_length] = first_of_name;
    GANTRY_TRY(status);

    const uint32_t place[] = {file->number, folder->number};
    if (!gantry_name_index_find(&state->places, place, sizeof place, number)) {
        const char *kept = gantry_arena_copy(&survey->arena, (const char *)place, sizeof place);
        if (!kept) return GANTRY_FAIL_MEMORY();
        GANTRY_TRY(gantry_name_index_add(&state->contents, &survey->arena, kept, sizeof *place, number));
        GANTRY_TRY(gantry_name_index_add(&state->places, &survey->arena, kept, sizeof place, number));
        GANTRY_TRY(add_file(survey, path, file->data, file->size));
        /* Two copies would defeat #pragma once, and a NUL would end a copy. */
        survey->needs_originals |= state->contents.count < state->places.count || strlen(file->data) < file->size;
        gantry_hash_add_field(&state->content, &file->digest, sizeof file->digest);
        gantry_hash_add_field(&state->stamps, file->stamp, sizeof file->stamp);
    }
    ++*number;
    return GANTRY_OK;
}

/* Absence is hashed too: a new file may hide one in a later folder, or turn a __has_include. */
static gantry_status look_in(walk *state, const char *folder, size_t folder_length, uint32_t *number) {
    gantry_buffer_truncate(&state->path, 0);
    gantry_buffer_append(&state->path, folder, folder_length);
    gantry_buffer_append(&state->path, state->name.data, state->name.size);
    GANTRY_TRY(gantry_buffer_check(&state->path));

    const gantry_seen_file *file;
    *number = NO_FILE;
    GANTRY_TRY(gantry_snapshot_look(state->snapshot, gantry_buffer_text(&state->path), &file));
    state->survey->is_partial |= file->kind == GANTRY_FILE_OTHER;
    if (file->kind == GANTRY_FILE_PLAIN) {
        gantry_status status = gantry_snapshot_read(state->snapshot, state->path.data, GANTRY_MAX_SOURCE_BYTES, file);
        if (status == GANTRY_ERROR_MEMORY || status == GANTRY_ERROR_DEVICE) return status;
        state->survey->is_partial |= status != GANTRY_OK;
        if (status == GANTRY_OK) GANTRY_TRY(number_file(state, state->path.data, file, number));
    }
    gantry_hash_add_number(&state->content, *number);
    return GANTRY_OK;
}

/* Looking everywhere, not just up to the first match, holds for any compiler's order and for #include_next. `includer`
 * is NULL for a name in angle brackets. */
static gantry_status look_for(walk *state, const char *includer, const char *name, size_t length,
                              gantry_inclusion *found) {
    gantry_buffer_truncate(&state->name, 0);
    gantry_buffer_append(&state->name, name, length);
    GANTRY_TRY(gantry_buffer_check(&state->name));
    if (length > 0 && name[0] == '/') return look_in(state, "", 0, &found->file);
    if (includer) GANTRY_TRY(look_in(state, includer, gantry_path_directory_length(includer), &found->file));
    found->is_neighbour = found->file != NO_FILE;
    if (state->has_stand_in && state->has_stand_in(gantry_buffer_text(&state->name))) return GANTRY_OK;

    for (const search_folder *folder = state->folders; folder < state->folders + state->folder_count; folder++) {
        uint32_t number;
        GANTRY_TRY(look_in(state, folder->path, strlen(folder->path), &number));
        state->survey->needs_originals |= number != NO_FILE && folder->is_special;
        if (found->file == NO_FILE) found->file = number;
    }
    return GANTRY_OK;
}

static gantry_status follow_include(walk *state, uint32_t index, gantry_skimmer *skimmer, gantry_skim_token name) {
    gantry_survey *survey = state->survey;
    gantry_inclusion found = {.start = gantry_skimmer_offset(skimmer, name.text - 1),
                              .end = gantry_skimmer_offset(skimmer, skimmer->cursor - 1) + 1};
    GANTRY_TRY(
        look_for(state, name.text[-1] == '"' ? survey->files[index].path : NULL, name.text, name.length, &found));
    survey->needs_originals |= !skimmer->includes_plainly;
    if (found.file == NO_FILE || !skimmer->includes_plainly) return GANTRY_OK;
    gantry_surveyed_file *file = &survey->files[index];
    return GANTRY_ARENA_APPEND(&survey->arena, file->inclusions, file->inclusion_count, found);
}

static gantry_status follow_includes(walk *state, uint32_t index) {
    gantry_survey *survey = state->survey;
    gantry_skimmer skimmer;
    gantry_status status = gantry_skimmer_begin(&skimmer, survey->files[index].data, survey->files[index].size);
    while (status == GANTRY_OK) {
        gantry_skim_token token = gantry_skimmer_next_header(&skimmer);
        if (token.kind == GANTRY_SKIM_END) break;
        if (token.kind == GANTRY_SKIM_HEADER)
            status = follow_include(state, index, &skimmer, token);
        else
            survey->is_partial = true;
    }
    gantry_skimmer_free(&skimmer);
    return status;
}

/* Takes the options that name folders, or else those that name headers. Values come as -Ifolder, -I=folder,
 * "-I folder", or in the next option. */
static gantry_status read_options(walk *state, const char *const *options, bool wants_headers) {
    for (; *options; options++) {
        size_t i = 0;
        while (i < GANTRY_COUNT_OF(path_options) &&
               strncmp(*options, path_options[i].spelling, strlen(path_options[i].spelling)) != 0)
            i++;
        if (i == GANTRY_COUNT_OF(path_options)) continue;
        option_kind kind = path_options[i].kind;
        const char *value = *options + strlen(path_options[i].spelling);
        if (!*value && options[1])
            value = *++options;
        else
            value += strspn(value, "= ");

        /* Some compilers remove the quotes, and some don't. */
        if (kind == OPTION_OPAQUE || strchr(value, '"')) {
            state->survey->is_partial = true;
        } else if (kind == OPTION_HEADER && wants_headers) {
            state->survey->needs_originals = true;
            GANTRY_TRY(look_for(state, "", value, strlen(value), &(gantry_inclusion){0}));
        } else if (kind != OPTION_HEADER && !wants_headers) {
            GANTRY_TRY(add_folder(state, value, strlen(value), kind == OPTION_SPECIAL_FOLDER));
        }
    }
    return GANTRY_OK;
}

/* An empty entry in one of these lists is the working folder. */
static gantry_status read_variables(walk *state) {
    for (const char *const *name = gantry_folder_variables; *name; name++) {
        const char *list = getenv(*name);
        for (const char *entry = list && *list ? list : NULL; entry;) {
            size_t length = strcspn(entry, ":");
            GANTRY_TRY(add_folder(state, entry, length, true));
            entry = entry[length] ? entry + length + 1 : NULL;
        }
    }
    return GANTRY_OK;
}

static gantry_status walk_request(walk *state, const gantry_compile_request *request, bool reads_variables,
                                  bool follows_source) {
    const gantry_source *source = request->source;
    GANTRY_TRY(add_file(state->survey, source->path, source->data, source->size));
    GANTRY_TRY(add_folder(state, source->path, gantry_path_directory_length(source->path), false));
    for (const char *const *folder = source->include_directories; *folder; folder++)
        GANTRY_TRY(add_folder(state, *folder, strlen(*folder), false));
    GANTRY_TRY(read_options(state, request->options, false));
    if (reads_variables) GANTRY_TRY(read_variables(state));
    /* OpenCL's drivers search the working folder too. */
    if (request->format == GANTRY_FORMAT_OPENCL) GANTRY_TRY(add_folder(state, "", 0, false));

    GANTRY_TRY(read_options(state, request->options, true));
    for (uint32_t i = !follows_source; i < state->survey->file_count; i++) GANTRY_TRY(follow_includes(state, i));
    return GANTRY_OK;
}

static gantry_status run(walk *state, const gantry_compile_request *request, bool reads_variables,
                         bool follows_source) {
    gantry_survey *survey = state->survey;
    *survey = (gantry_survey){0};
    gantry_hash_begin(&state->content);
    gantry_hash_begin(&state->stamps);
    gantry_status status = walk_request(state, request, reads_variables, follows_source);
    survey->needs_originals |= survey->is_partial;
    survey->content = gantry_hash_finish(&state->content);
    survey->stamps = gantry_hash_finish(&state->stamps);
    gantry_buffer_free(&state->name);
    gantry_buffer_free(&state->path);
    return status;
}

gantry_status gantry_survey_make(const gantry_compiler *compiler, const gantry_compile_request *request,
                                 gantry_snapshot *snapshot, gantry_survey *survey) {
    /* Portable text is already expanded. */
    bool may_include = gantry_formats[request->format].is_source && request->format != GANTRY_FORMAT_PORTABLE;
    walk state = {.survey = survey, .snapshot = snapshot, .has_stand_in = compiler->has_stand_in};
    return run(&state, request, compiler->searches_cpath, may_include);
}

gantry_status gantry_survey_portable(const gantry_compile_request *request) {
    gantry_survey survey;
    walk state = {.survey = &survey, .snapshot = request->files, .has_stand_in = gantry_built_in_has_header};
    gantry_status status = run(&state, request, false, true);
    gantry_arena_free(&survey.arena);
    return status;
}
