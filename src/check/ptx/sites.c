#include "check/ptx/sites.h"

#include <inttypes.h>

#include "base/numbers.h"

/* From the top, a site is 1 + its file or else 0, its line or else the access's number, its flags, and the kind. */
enum { FLAGS_SHIFT = 1, LINE_SHIFT = 8, FILE_SHIFT = 48 };

static bool names_file(const gantry_ptx_statement *statement) {
    return gantry_ptx_is(statement->name, ".file") && statement->path.text && statement->file < GANTRY_PTX_SITE_FILES;
}

static bool is_users(gantry_ptx_span path) {
    static const char *const marks[] = {"<gantry ",       "__nv_nvrtc",          "_intrinsics.h", "_functions.hpp",
                                        "/include/cuda_", "/cooperative_groups", "/cuda/std/"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(marks); i++)
        if (gantry_ptx_contains(path, marks[i])) return false;
    return true;
}

void gantry_ptx_sites_begin(gantry_ptx_sites *sites, const gantry_ptx_module *module) {
    *sites = (gantry_ptx_sites){0};
    for (const gantry_ptx_statement *at = module->statements; at; at = at->next)
        if (names_file(at)) sites->is_users[at->file] = is_users(at->path);
}

static bool take_position(gantry_ptx_sites *sites, gantry_ptx_position at) {
    if (at.file >= GANTRY_PTX_SITE_FILES || !sites->is_users[at.file] || !at.line || at.line > UINT32_MAX) return false;
    sites->position = at;
    return true;
}

/* A caller's .loc comes before its inlined callee's. */
void gantry_ptx_sites_follow(gantry_ptx_sites *sites, const gantry_ptx_statement *statement) {
    if (statement->kind == GANTRY_PTX_FUNCTION) sites->position.line = 0;
    if (gantry_ptx_is(statement->name, ".loc") && !take_position(sites, statement->position))
        take_position(sites, statement->inlined_at);
}

uint64_t gantry_ptx_sites_take(gantry_ptx_sites *sites, uint32_t flags) {
    uint64_t place = ++sites->accesses << LINE_SHIFT;
    if (sites->position.line) place = (sites->position.file + 1) << FILE_SHIFT | sites->position.line << LINE_SHIFT;
    return place | flags << FLAGS_SHIFT;
}

/* A compiler puts the folder that it ran in before a relative path. */
static void append_path(gantry_buffer *place, const char *path, size_t length, const char *program) {
    size_t own = strlen(program), skipped = length > own ? length - own : 0;
    if (skipped && (path[skipped - 1] != '/' || memcmp(path + skipped, program, own) != 0)) skipped = 0;
    gantry_buffer_append(place, path + skipped, length - skipped);
}

void gantry_ptx_site_describe(const gantry_ptx_module *module, uint64_t site, gantry_buffer *place) {
    for (const gantry_ptx_statement *at = module->statements; at; at = at->next) {
        if (!names_file(at) || at->file + 1 != site >> FILE_SHIFT) continue;
        append_path(place, at->path.text, at->path.length, module->source->path);
        gantry_buffer_format(place, ":%" PRIu32, (uint32_t)(site >> LINE_SHIFT));
        return;
    }
}
