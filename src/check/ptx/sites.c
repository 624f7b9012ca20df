#include "check/ptx/sites.h"

#include <inttypes.h>

#include "base/numbers.h"

/* From the top, a site is 1 + its file or else 0, its line or else the access's number, its flags, and the kind. */
enum { FLAGS_SHIFT = 1, LINE_SHIFT = 8, FILE_SHIFT = 48 };

static bool take_file(gantry_ptx_lexer *lexer, uint64_t *number, gantry_ptx_token *path) {
    while (!gantry_ptx_at_end(lexer)) {
        if (!gantry_ptx_is(gantry_ptx_take(lexer), ".file") || !gantry_ptx_integer(gantry_ptx_take(lexer), number))
            continue;
        *path = gantry_ptx_take(lexer);
        if (path->kind == GANTRY_PTX_STRING && path->length >= 2 && *number < GANTRY_PTX_SITE_FILES) return true;
    }
    return false;
}

static bool is_users(gantry_ptx_token path) {
    static const char *const marks[] = {"<gantry ",       "__nv_nvrtc",          "_intrinsics.h", "_functions.hpp",
                                        "/include/cuda_", "/cooperative_groups", "/cuda/std/"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(marks); i++)
        if (memmem(path.text, path.length, marks[i], strlen(marks[i]))) return false;
    return true;
}

void gantry_ptx_sites_begin(gantry_ptx_sites *sites, const gantry_source *ptx) {
    *sites = (gantry_ptx_sites){0};
    gantry_ptx_lexer lexer;
    gantry_ptx_token path;
    gantry_ptx_lexer_begin(&lexer, ptx);
    for (uint64_t number; take_file(&lexer, &number, &path);) sites->is_users[number] = is_users(path);
}

static bool take_line(gantry_ptx_sites *sites, gantry_ptx_lexer *lexer) {
    uint64_t file, line;
    if (!gantry_ptx_integer(gantry_ptx_take(lexer), &file) || !gantry_ptx_integer(gantry_ptx_take(lexer), &line) ||
        file >= GANTRY_PTX_SITE_FILES || !sites->is_users[file] || line == 0 || line > UINT32_MAX)
        return false;
    sites->file = file;
    sites->line = line;
    return true;
}

/* .loc file line column, function_name label, inlined_at file line column. A caller's comes before its callee's. */
void gantry_ptx_sites_follow(gantry_ptx_sites *sites, gantry_ptx_lexer lexer) {
    const char *end = lexer.token.text + strcspn(lexer.token.text, "\n");
    gantry_ptx_take(&lexer);
    if (take_line(sites, &lexer)) return;
    while (!gantry_ptx_at_end(&lexer) && lexer.token.text < end)
        if (gantry_ptx_is(gantry_ptx_take(&lexer), "inlined_at")) take_line(sites, &lexer);
}

uint64_t gantry_ptx_sites_take(gantry_ptx_sites *sites, uint32_t flags) {
    uint64_t place = ++sites->accesses << LINE_SHIFT;
    if (sites->line) place = (sites->file + 1) << FILE_SHIFT | sites->line << LINE_SHIFT;
    return place | flags << FLAGS_SHIFT;
}

/* A compiler puts the folder that it ran in before a relative path. */
static void append_path(gantry_buffer *place, const char *path, size_t length, const char *program) {
    size_t own = strlen(program), skipped = length > own ? length - own : 0;
    if (skipped && (path[skipped - 1] != '/' || memcmp(path + skipped, program, own) != 0)) skipped = 0;
    gantry_buffer_append(place, path + skipped, length - skipped);
}

void gantry_ptx_site_describe(const gantry_source *ptx, uint64_t site, gantry_buffer *place) {
    gantry_ptx_lexer lexer;
    gantry_ptx_token path;
    gantry_ptx_lexer_begin(&lexer, ptx);
    for (uint64_t number; site >> FILE_SHIFT && take_file(&lexer, &number, &path);) {
        if (number + 1 != site >> FILE_SHIFT) continue;
        append_path(place, path.text + 1, path.length - 2, ptx->path);
        gantry_buffer_format(place, ":%" PRIu32, (uint32_t)(site >> LINE_SHIFT));
        return;
    }
}
