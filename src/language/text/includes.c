#include "language/text/includes.h"

#include "base/file.h"
#include "base/heap.h"
#include "language/text/built_in.h"
#include "language/text/expander.h"

/* Asking the file system takes as long as copying this many tokens. */
enum { STEPS_PER_LOOK_UP = 128 };

typedef struct header {
    gantry_buffer spelling, path;
    const char *name; /* within `spelling` */
    bool is_angled, is_built_in;
    const gantry_seen_file *file;
    gantry_word *identity; /* NULL unless a file was found */
} header;

/* Gives the same word for every path to one file, and NULL for anything but a plain file: reading a pipe or a device
 * might never end. */
static bool identify(gantry_includes *includes, const char *path, header *found) {
    gantry_reader *reader = includes->reader;
    gantry_status status = gantry_snapshot_look(includes->files, path, &found->file);
    if (status != GANTRY_OK) reader->status = status;
    if (status != GANTRY_OK || found->file->kind != GANTRY_FILE_PLAIN) return status == GANTRY_OK;
    found->identity = gantry_reader_intern(reader, (const char *)found->file->stamp, sizeof found->file->stamp);
    return found->identity != NULL;
}

static bool look_in(gantry_includes *includes, const gantry_token *at, const char *directory, size_t length,
                    header *wanted) {
    gantry_reader *reader = includes->reader;
    gantry_buffer *path = &wanted->path;
    gantry_buffer_truncate(path, 0);
    gantry_buffer_append(path, directory, length);
    if (length && directory[length - 1] != '/') gantry_buffer_append_text(path, "/");
    gantry_buffer_append_text(path, wanted->name);
    return gantry_reader_check(reader, path) && gantry_reader_spend(reader, at, STEPS_PER_LOOK_UP, path->size) &&
           identify(includes, path->data, wanted);
}

static bool read_name(gantry_reader *reader, const gantry_token *name, header *wanted) {
    if (!gantry_spell_list(reader, name, &wanted->spelling)) return false;
    char *text = wanted->spelling.data;
    size_t size = wanted->spelling.size;
    wanted->is_angled = size > 0 && text[0] == '<';
    if (size < 3 || (!wanted->is_angled && text[0] != '"') ||
        strchr(text + 1, wanted->is_angled ? '>' : '"') != text + size - 1)
        return GANTRY_REFUSE(reader, name, "expected a header's name, as \"file\" or <file>");
    text[size - 1] = '\0';
    wanted->name = text + 1;
    return true;
}

static bool find_header(gantry_includes *includes, const gantry_token *name, header *wanted) {
    gantry_reader *reader = includes->reader;
    if (!read_name(reader, name, wanted)) return false;
    /* In quotes, a name such as "math.h" may well be the user's own file. */
    wanted->is_built_in = gantry_built_in_has_header(wanted->name);
    if (wanted->is_built_in && (wanted->is_angled || strcmp(wanted->name, GANTRY_KERNEL_HEADER) == 0)) return true;
    if (wanted->name[0] == '/') return look_in(includes, name, "", 0, wanted);

    const char *includer = includes->file->path->text;
    if (!look_in(includes, name, includer, gantry_path_directory_length(includer), wanted)) return false;
    for (const char *const *directory = includes->source->include_directories; *directory && !wanted->identity;
         directory++)
        if (!look_in(includes, name, *directory, strlen(*directory), wanted)) return false;
    return true;
}

static void free_header(header *wanted) {
    gantry_buffer_free(&wanted->spelling);
    gantry_buffer_free(&wanted->path);
}

static bool push_file(gantry_includes *includes, const char *path, const char *text, size_t size) {
    gantry_word *name = gantry_reader_intern(includes->reader, path, strlen(path));
    gantry_token origin = {.file = name, .line = 1};
    gantry_open_file *file = name ? gantry_heap_allocate(1, sizeof *file) : NULL;
    if (!file) {
        gantry_reader_record_memory(includes->reader);
        return false;
    }
    file->includer = includes->file;
    file->path = name;
    name->source = text;
    file->depth = file->includer ? file->includer->depth + 1 : 0;
    includes->file = file;
    return gantry_lexer_start(&file->lexer, includes->reader, &origin, text, size);
}

bool gantry_includes_start(gantry_includes *includes) {
    return push_file(includes, includes->source->path, includes->source->data, includes->source->size);
}

void gantry_includes_close(gantry_includes *includes) {
    gantry_open_file *file = includes->file;
    includes->file = file->includer;
    gantry_lexer_free(&file->lexer);
    gantry_buffer_free(&file->conditionals);
    gantry_heap_free(file);
}

static bool refuse_missing(gantry_reader *reader, const gantry_token *at, const header *wanted) {
    if (wanted->is_angled)
        return GANTRY_REFUSE(reader, at,
                             "cannot find <%s>. Kernels have only the parts of the C library that are built in, "
                             "and no vendor's headers. For a header of your own, add its folder with -I",
                             wanted->name);
    return GANTRY_REFUSE(reader, at, "cannot find \"%s\" beside this file or in an include folder (-I)", wanted->name);
}

static bool open_header(gantry_includes *includes, const gantry_token *at, const header *wanted) {
    gantry_reader *reader = includes->reader;
    if (!wanted->identity) return wanted->is_built_in || refuse_missing(reader, at, wanted);
    if (wanted->identity->is_included_once) return true;
    if (includes->file->depth == GANTRY_MAX_INCLUDE_DEPTH)
        return GANTRY_REFUSE(reader, at, "includes are nested deeper than the limit of %d; does '%s' include itself?",
                             GANTRY_MAX_INCLUDE_DEPTH, wanted->name);
    if (!gantry_reader_spend(reader, at, STEPS_PER_LOOK_UP, 0)) return false;

    const gantry_seen_file *file = wanted->file;
    gantry_status status = gantry_snapshot_read(includes->files, wanted->path.data, GANTRY_MAX_SOURCE_BYTES, file);
    if (status == GANTRY_ERROR_MEMORY || status == GANTRY_ERROR_DEVICE)
        reader->status = status;
    else if (status != GANTRY_OK)
        gantry_reader_record(reader, at, "%s", gantry_last_error()->message);
    return status == GANTRY_OK && push_file(includes, wanted->path.data, file->data, file->size);
}

bool gantry_includes_open(gantry_includes *includes, const gantry_token *name) {
    header wanted = {0};
    bool ok = find_header(includes, name, &wanted) && open_header(includes, name, &wanted);
    free_header(&wanted);
    return ok;
}

bool gantry_includes_exists(gantry_includes *includes, const gantry_token *name, bool *exists) {
    header wanted = {0};
    bool ok = find_header(includes, name, &wanted);
    *exists = wanted.identity || wanted.is_built_in;
    free_header(&wanted);
    return ok;
}

bool gantry_includes_mark_once(gantry_includes *includes) {
    header self = {0};
    includes->reader->steps += STEPS_PER_LOOK_UP;
    if (!identify(includes, includes->file->path->text, &self)) return false;
    if (self.identity) self.identity->is_included_once = true;
    return true;
}
