#include "toolchain/opencl_c/opencl_c.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "toolchain/opencl_c/folders.h"
#include "toolchain/source_text.h"

gantry_status gantry_opencl_c_write_text(const gantry_opencl_c_dialect *dialect, const gantry_compile_request *request,
                                         gantry_buffer *text) {
    const gantry_source *source = request->source;
    if (request->format == GANTRY_FORMAT_PORTABLE)
        gantry_buffer_format(
            text,
            "#define GANTRY_DEVICE_GROUP_ITEMS_ %" PRIu32 "\n#define GANTRY_PTX_ %" PRIu32
            "\n#define GANTRY_INTEL_ %d\n#define GANTRY_ON_CPU_ %d\n#define GANTRY_DEVICE_ARGUMENT_BYTES_ %" PRIu32
            "\n",
            dialect->max_group_items, dialect->ptx, dialect->intel, dialect->on_cpu, dialect->max_argument_bytes);
    if (request->flags & GANTRY_PROGRAM_NO_FMA) gantry_buffer_append_text(text, "#pragma OPENCL FP_CONTRACT OFF\n");
    gantry_source_text_add_defines(source, text);
    return gantry_source_text_add_body(source, text);
}

static const char *maths_option(uint32_t flags, bool rounds_division) {
    if (flags & GANTRY_PROGRAM_FAST_MATH) return "-cl-fast-relaxed-math ";
    return rounds_division ? "-cl-fp32-correctly-rounded-divide-sqrt " : "";
}

gantry_status gantry_spirv_write_options(const gantry_artifact *artifact, bool rounds_division,
                                         gantry_buffer *options) {
    bool is_own = artifact->code == GANTRY_CODE_SPIRV && gantry_formats[artifact->format].is_source;
    gantry_buffer_format(options, "%s%s", is_own ? maths_option(artifact->flags, rounds_division) : "",
                         gantry_buffer_text(&artifact->parts[GANTRY_PART_OPTIONS]));
    return gantry_buffer_check(options);
}

gantry_status gantry_opencl_c_write_options(const gantry_opencl_c_dialect *dialect,
                                            const gantry_compile_request *request, gantry_buffer *options) {
    const gantry_source *source = request->source;
    if (request->format == GANTRY_FORMAT_PORTABLE) {
        const char *version = dialect->version == 3 ? "3.0" : dialect->version || dialect->intel ? "2.0" : "1.2";
        gantry_buffer_format(options, "-cl-std=CL%s ", version);
    } else {
        gantry_buffer_append_text(options, "-cl-kernel-arg-info ");
        gantry_opencl_c_write_folder(source->path, gantry_path_directory_length(source->path), options);
        for (const char *const *folder = source->include_directories; *folder; folder++)
            gantry_opencl_c_write_folder(*folder, strlen(*folder), options);
    }
    gantry_buffer_append_text(options, maths_option(request->flags, dialect->rounds_division));
    for (const char *const *option = request->options; *option; option++) gantry_buffer_format(options, "%s ", *option);
    return gantry_buffer_check(options);
}
