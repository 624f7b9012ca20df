#include "compile/includes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/name_index.h"
#include "base/numbers.h"
#include "facts/format.h"
#include "facts/skim.h"

enum { MAX_INCLUDED_BYTES = 4 * GANTRY_MAX_SOURCE_BYTES };

typedef enum option_kind { OPTION_FOLDER, OPTION_HEADER, OPTION_OPAQUE } option_kind;

/* The first that matches counts, so a spelling precedes those that it begins with. */
static const struct {
    const char *spelling;
    option_kind kind;
} path_options[] = {
    {"-I", OPTION_FOLDER},
    {"--include-path", OPTION_FOLDER},
    {"--include-directory", OPTION_FOLDER},
    {"-isystem", OPTION_FOLDER},
    {"-iquote", OPTION_FOLDER},
    {"-idirafter", OPTION_FOLDER},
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

typedef struct path_list {
    const char **paths;
    size_t count;
} path_list;

/* Each function that takes one returns false once the files can't be known. */
typedef struct survey {
    gantry_arena arena;
    path_list folders; /* each ends with a slash, or is empty for the working folder */
    path_list forced;  /* headers that options name */
    path_list files;   /* found so far, each read in its turn */
    gantry_name_index identities;
    gantry_hash content, stamps;
    gantry_buffer path, text;
    size_t included_bytes;
} survey;

static bool add_path(survey *state, path_list *list, const char *path, size_t length) {
    const char *copy = gantry_arena_copy(&state->arena, path, length);
    const char **paths = gantry_arena_grow(&state->arena, list->paths, list->count, sizeof *paths);
    if (!copy || !paths) return false;
    paths[list->count++] = copy;
    list->paths = paths;
    return true;
}

static bool add_folder(survey *state, const char *folder) {
    gantry_buffer_truncate(&state->path, 0);
    gantry_buffer_format(&state->path, "%s%s", folder, folder[0] ? "/" : "");
    return !state->path.failed && add_path(state, &state->folders, state->path.data, state->path.size);
}

/* Values come as -Ifolder, -I=folder, "-I folder", or in the next option. */
static bool read_options(survey *state, const char *const *options) {
    for (; *options; options++) {
        size_t i = 0;
        while (i < GANTRY_COUNT_OF(path_options) &&
               strncmp(*options, path_options[i].spelling, strlen(path_options[i].spelling)) != 0)
            i++;
        if (i == GANTRY_COUNT_OF(path_options)) continue;
        if (path_options[i].kind == OPTION_OPAQUE) return false;

        const char *value = *options + strlen(path_options[i].spelling);
        if (!*value && options[1])
            value = *++options;
        else
            value += strspn(value, "= ");
        if (strchr(value, '"')) return false; /* some compilers remove the quotes, and some don't */
        if (path_options[i].kind == OPTION_FOLDER ? !add_folder(state, value)
                                                  : !add_path(state, &state->forced, value, strlen(value)))
            return false;
    }
    return true;
}

/* Paths can't tell files apart: with .. or links, a cycle of includes has endless ones. The folder counts too, because
 * a file that is linked into two folders includes different neighbours in each. */
static bool number_file(survey *state, char *path, const struct stat *file, uint32_t *number) {
    size_t folder_length = gantry_path_directory_length(path);
    char first_of_name = path[folder_length];
    struct stat folder;
    path[folder_length] = '\0';
    bool has_folder = stat(folder_length ? path : ".", &folder) == 0;
    path[folder_length] = first_of_name;
    if (!has_folder) return false;

    const uint64_t identity[] = {file->st_dev, file->st_ino, folder.st_dev, folder.st_ino};
    if (gantry_name_index_find(&state->identities, identity, sizeof identity, number)) return true;
    const char *kept = gantry_arena_copy(&state->arena, (const char *)identity, sizeof identity);
    return kept &&
           gantry_name_index_add(&state->identities, &state->arena, kept, sizeof identity, number) == GANTRY_OK &&
           add_path(state, &state->files, path, strlen(path));
}

/* Absence is hashed too: a new file may hide one in a later folder, or turn a __has_include. */
static bool look_in(survey *state, const char *folder, size_t folder_length, const char *name, size_t name_length) {
    gantry_buffer_truncate(&state->path, 0);
    gantry_buffer_append(&state->path, folder, folder_length);
    gantry_buffer_append(&state->path, name, name_length);
    if (state->path.failed) return false;

    struct stat status;
    uint32_t number = UINT32_MAX;
    if (stat(state->path.data, &status) != 0) {
        if (errno != ENOENT && errno != ENOTDIR) return false;
    } else if (!S_ISDIR(status.st_mode)) {
        if (!S_ISREG(status.st_mode) || !number_file(state, state->path.data, &status, &number)) return false;
    }
    gantry_hash_add_number(&state->content, number);
    return true;
}

/* Looking everywhere, not just up to the first match, holds for any compiler's order and for #include_next. */
static bool look_for(survey *state, const char *includer, const char *name, size_t length) {
    if (length > 0 && name[0] == '/') return look_in(state, "", 0, name, length);
    if (!look_in(state, includer, gantry_path_directory_length(includer), name, length)) return false;
    for (size_t i = 0; i < state->folders.count; i++)
        if (!look_in(state, state->folders.paths[i], strlen(state->folders.paths[i]), name, length)) return false;
    return true;
}

static bool follow_includes(survey *state, const char *path, const char *data, size_t size) {
    gantry_skimmer skimmer;
    bool known = gantry_skimmer_begin(&skimmer, data, size) == GANTRY_OK;
    for (gantry_skim_token token; known && (token = gantry_skimmer_next_header(&skimmer)).kind != GANTRY_SKIM_END;)
        known = token.kind == GANTRY_SKIM_HEADER && look_for(state, path, token.text, token.length);
    gantry_skimmer_free(&skimmer);
    return known;
}

static bool read_file(survey *state, const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    struct stat status;
    size_t allowed = (size_t)gantry_min(GANTRY_MAX_SOURCE_BYTES, MAX_INCLUDED_BYTES - state->included_bytes);
    gantry_buffer_truncate(&state->text, 0);
    bool is_read = fstat(file, &status) == 0 && (uint64_t)status.st_size <= allowed &&
                   gantry_file_read_descriptor(file, path, allowed, &state->text) == GANTRY_OK;
    close(file);
    if (!is_read) return false;

    state->included_bytes += state->text.size;
    gantry_hash_add_field(&state->content, state->text.data, state->text.size);
    gantry_hash_add_number(&state->stamps, status.st_ino);
    gantry_hash_add_number(&state->stamps, (uint64_t)status.st_ctim.tv_sec);
    gantry_hash_add_number(&state->stamps, (uint64_t)status.st_ctim.tv_nsec);
    return follow_includes(state, path, state->text.data, state->text.size);
}

static bool survey_request(survey *state, const gantry_compile_request *request) {
    /* NVRTC searches the source's folder for the includes of every file. */
    const gantry_source *source = request->source;
    if (!add_path(state, &state->folders, source->path, gantry_path_directory_length(source->path))) return false;
    for (const char *const *folder = source->include_directories; *folder; folder++)
        if (!add_folder(state, *folder)) return false;
    if (!read_options(state, request->options)) return false;

    for (size_t i = 0; i < state->forced.count; i++)
        if (!look_for(state, "", state->forced.paths[i], strlen(state->forced.paths[i]))) return false;
    bool may_include = gantry_format_is_source(request->format) && request->format != GANTRY_FORMAT_PORTABLE;
    if (may_include && !follow_includes(state, source->path, source->data, source->size)) return false;
    for (size_t i = 0; i < state->files.count; i++)
        if (!read_file(state, state->files.paths[i])) return false;
    return true;
}

bool gantry_includes_survey(const gantry_compile_request *request, gantry_include_state *includes) {
    survey state = {0};
    gantry_hash_begin(&state.content);
    gantry_hash_begin(&state.stamps);
    bool known = survey_request(&state, request);
    *includes = (gantry_include_state){gantry_hash_finish(&state.content), gantry_hash_finish(&state.stamps)};
    gantry_buffer_free(&state.path);
    gantry_buffer_free(&state.text);
    gantry_arena_free(&state.arena);
    return known;
}
