#include <inttypes.h>

#include "base/file.h"
#include "core/object.h"
#include "core/program_source.h"
#include "core/sized.h"
#include "toolchain/bundle/bundle.h"

static gantry_status build(gantry_program_source *program, const char *path, const gantry_program_options *options,
                           const gantry_bundle_desc *desc, gantry_buffer *file, gantry_buffer *log) {
    GANTRY_TRY(gantry_file_read(path, GANTRY_MAX_BINARY_BYTES, &program->content));
    GANTRY_TRY(gantry_program_source_open(program, path, options, NULL));
    const gantry_format_traits *format = &gantry_formats[gantry_program_source_format(program)];
    if (!format->is_source)
        return GANTRY_FAIL(UNSUPPORTED, "%s: %s is already compiled; a bundle is built from source", path,
                           format->name);
    program->request.check = desc->check == GANTRY_CHECK_OFF ? GANTRY_CHECK_DEFAULT : (gantry_check)desc->check;
    GANTRY_TRY(gantry_bundle_make(&program->request, desc->targets, file, log));

    const gantry_seen_file *source, *output;
    GANTRY_TRY(gantry_snapshot_look(program->request.files, path, &source));
    GANTRY_TRY(gantry_snapshot_look(program->request.files, desc->path, &output));
    if (output->kind == GANTRY_FILE_PLAIN && (output == source || output->data))
        return GANTRY_FAIL(INVALID_ARGUMENT, "%s is the program's own source, and would be overwritten", desc->path);
    if (desc->on_file) {
        desc->on_file(desc->user, path);
        gantry_snapshot_list(program->request.files, desc->on_file, desc->user);
    }
    return gantry_file_replace(desc->path, file->data, file->size);
}

gantry_status gantry_bundle_build(const char *path, const gantry_program_options *options,
                                  const gantry_bundle_desc *desc) {
    GANTRY_REQUIRE(path);
    gantry_bundle_desc given;
    GANTRY_TRY(GANTRY_SIZED_READ(gantry_bundle_desc, desc, &given));
    if (!given.path || !given.targets) return GANTRY_FAIL(INVALID_ARGUMENT, "a bundle needs a path and targets");
    if (given.check > GANTRY_CHECK_FULL) return GANTRY_FAIL(INVALID_ARGUMENT, "unknown check %" PRIu32, given.check);

    gantry_program_source program = {0};
    gantry_buffer file = {0}, log = {0};
    gantry_status status = build(&program, path, options, &given, &file, &log);
    if (log.size && given.on_log) given.on_log(given.user, log.data);
    gantry_buffer_free(&file);
    gantry_buffer_free(&log);
    gantry_program_source_free(&program);
    return status;
}
