#include "toolchain/headers/copies.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/heap.h"
#include "base/text.h"
#include "language/text/lexer.h"

static bool includes_a_copy(const gantry_surveyed_file *file, const bool *is_copied) {
    for (uint32_t i = 0; i < file->inclusion_count; i++)
        if (is_copied[file->inclusions[i].file]) return true;
    return false;
}

static void choose(const gantry_survey *survey, bool *is_copied) {
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = survey->file_count - 1; i > 0; i--) {
            const gantry_surveyed_file *file = &survey->files[i];
            if (is_copied[i] ||
                (survey->needs_originals && !gantry_byte_order_mark(file->data) && !includes_a_copy(file, is_copied)))
                continue;
            is_copied[i] = strlen(file->data) == file->size;
            grew |= is_copied[i];
        }
    }
}

/* It changes with the content, since some drivers keep what they build under the source's text alone. */
static void append_name(const gantry_survey *survey, uint32_t file, gantry_buffer *text) {
    char digest[GANTRY_DIGEST_TEXT_BYTES];
    gantry_digest_format(&survey->content, digest);
    gantry_buffer_format(text, "gantry_%.16s_%" PRIu32 ".h", digest, file);
}

/* The text that names a neighbour is no longer beside it. False if no include can spell the path. */
static bool append_whole_path(const char *path, gantry_buffer *text) {
    char folder[PATH_MAX] = "";
    if (*path != '/' && !getcwd(folder, sizeof folder)) return false;
    if (strpbrk(folder, "\"\\\r\n") || strpbrk(path, "\"\\\r\n")) return false;
    gantry_buffer_format(text, "\"%s%s%s\"", folder, *folder ? "/" : "", path);
    return true;
}

static void append_text(const gantry_survey *survey, uint32_t index, const bool *is_copied, gantry_buffer *text) {
    const gantry_surveyed_file *file = &survey->files[index];
    size_t done = gantry_byte_order_mark(file->data);
    for (const gantry_inclusion *at = file->inclusions; at && at < file->inclusions + file->inclusion_count; at++) {
        gantry_buffer_append(text, file->data + done, at->start - done);
        done = at->start;
        if (is_copied[at->file]) {
            gantry_buffer_append_text(text, "\"");
            append_name(survey, at->file, text);
            gantry_buffer_append_text(text, "\"");
        } else if (!at->is_neighbour || !append_whole_path(survey->files[at->file].path, text)) {
            continue;
        }
        for (; done < at->end; done++)
            if (file->data[done] == '\n') gantry_buffer_append_text(text, "\\\n");
    }
    gantry_buffer_append(text, file->data + done, file->size - done);
}

gantry_status gantry_header_copies_make(const gantry_survey *survey, gantry_buffer *text, gantry_buffer *copies) {
    bool *is_copied = gantry_heap_allocate(survey->file_count, sizeof *is_copied);
    if (!is_copied) return GANTRY_FAIL_MEMORY();
    choose(survey, is_copied);
    append_text(survey, 0, is_copied, text);
    for (uint32_t i = 1; i < survey->file_count; i++) {
        if (!is_copied[i]) continue;
        append_name(survey, i, copies);
        gantry_buffer_format(copies, "%c#line 1 ", '\0');
        gantry_literal_append(copies, survey->files[i].path);
        gantry_buffer_append_text(copies, "\n");
        append_text(survey, i, is_copied, copies);
        gantry_buffer_format(copies, "\n\n%c", '\0');
    }
    gantry_heap_free(is_copied);
    GANTRY_TRY(gantry_buffer_check(text));
    return gantry_buffer_check(copies);
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

size_t gantry_header_copies_size(const char *copies) {
    const char *name = copies;
    while (*name) name = after(after(name));
    return (size_t)(name - copies) + 1;
}

gantry_status gantry_header_copies_write(const char *copies, const gantry_work_folder *folder) {
    for (const char *name = copies; *name; name = after(after(name)))
        GANTRY_TRY(gantry_work_folder_write(folder, name, after(name), strlen(after(name))));
    return GANTRY_OK;
}

static gantry_status add(gantry_arena *arena, gantry_header_arrays *arrays, const char *name, const char *text) {
    arrays->names = gantry_arena_grow(arena, arrays->names, (size_t)arrays->count, sizeof name);
    arrays->texts = gantry_arena_grow(arena, arrays->texts, (size_t)arrays->count, sizeof text);
    if (!arrays->names || !arrays->texts) return GANTRY_FAIL_MEMORY();
    arrays->names[arrays->count] = name;
    arrays->texts[arrays->count++] = text;
    return GANTRY_OK;
}

gantry_status gantry_header_copies_list(const char *copies, const char *const *stand_ins, const char *stand_in_text,
                                        gantry_arena *arena, gantry_header_arrays *arrays) {
    *arrays = (gantry_header_arrays){0};
    for (; *stand_ins; stand_ins++) GANTRY_TRY(add(arena, arrays, *stand_ins, stand_in_text));
    for (const char *name = copies; *name; name = after(after(name))) GANTRY_TRY(add(arena, arrays, name, after(name)));
    return GANTRY_OK;
}
