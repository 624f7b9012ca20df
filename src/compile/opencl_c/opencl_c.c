#include "compile/opencl_c/opencl_c.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "facts/source/lexer.h"

/* Defines go in the text, since drivers disagree on how to quote an option that holds a space. */
static void write_define(const char *define, gantry_buffer *text) {
    int length = (int)strcspn(define, "=");
    gantry_buffer_format(text, "#define %.*s %s\n", length, define, define[length] ? define + length + 1 : "1");
}

gantry_status gantry_opencl_c_write_text(const gantry_opencl_c_dialect *dialect, const gantry_compile_request *request,
                                         gantry_buffer *text) {
    const gantry_source *source = request->source;
    if (strlen(source->data) != source->size)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s holds a NUL byte; save it as UTF-8, not UTF-16", source->path);
    if (request->format == GANTRY_FORMAT_PORTABLE)
        gantry_buffer_format(text,
                             "#define GANTRY_DEVICE_GROUP_ITEMS_ %" PRIu32 "\n#define GANTRY_PTX_ %" PRIu32
                             "\n#define GANTRY_INTEL_ %d\n#define GANTRY_DEVICE_ARGUMENT_BYTES_ %" PRIu32 "\n",
                             dialect->max_group_items, dialect->ptx, dialect->intel, dialect->max_argument_bytes);
    if (request->flags & GANTRY_PROGRAM_NO_FMA) gantry_buffer_append_text(text, "#pragma OPENCL FP_CONTRACT OFF\n");
    for (const char *const *define = source->defines; *define; define++) write_define(*define, text);
    gantry_buffer_append_text(text, "#line 1 ");
    gantry_literal_append(text, source->path);
    gantry_buffer_append_text(text, "\n");
    /* A byte-order mark is taken only at the very start. */
    gantry_buffer_append_text(text, source->data + (strncmp(source->data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    gantry_buffer_append_text(text, "\n\n");
    return gantry_buffer_check(text);
}

/* Not every driver takes quotes, so they are used only where nothing else could work. */
static void write_folder(const char *folder, size_t length, gantry_buffer *options) {
    const char *quote = memchr(folder, ' ', length) ? "\"" : "";
    gantry_buffer_format(options, "-I %s%.*s%s ", quote, length ? (int)length : 1, length ? folder : ".", quote);
}

gantry_status gantry_opencl_c_write_options(const gantry_opencl_c_dialect *dialect,
                                            const gantry_compile_request *request, gantry_buffer *options) {
    const gantry_source *source = request->source;
    if (request->format == GANTRY_FORMAT_PORTABLE) {
        gantry_buffer_append_text(options, dialect->intel ? "-cl-std=CL2.0 " : "-cl-std=CL1.2 ");
    } else {
        write_folder(source->path, gantry_path_directory_length(source->path), options);
        for (const char *const *folder = source->include_directories; *folder; folder++)
            write_folder(*folder, strlen(*folder), options);
    }
    if (request->flags & GANTRY_PROGRAM_FAST_MATH)
        gantry_buffer_append_text(options, "-cl-fast-relaxed-math ");
    else if (dialect->rounds_division)
        gantry_buffer_append_text(options, "-cl-fp32-correctly-rounded-divide-sqrt ");
    for (const char *const *option = request->options; *option; option++) gantry_buffer_format(options, "%s ", *option);
    return gantry_buffer_check(options);
}
