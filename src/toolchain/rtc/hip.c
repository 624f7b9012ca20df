#include "toolchain/rtc/hip.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/numbers.h"
#include "toolchain/headers/copies.h"
#include "toolchain/rtc/rtc.h"
#include "toolchain/source_text.h"
#include "toolchain/types/signatures.h"
#include "vendor/hip/hiprtc.h"

extern const char gantry_embedded_hip_c_library[];
extern const char gantry_embedded_hip_native_prelude[];

/* Every release since 5.2 knows it. */
static const char default_target[] = "gfx90a";

/* Portable kernels are C, which allows what these warn of. */
static const char *const portable_options[] = {"-std=c++17",    "-Wno-c99-designator", "-Wno-c++11-narrowing",
                                               "-Wno-register", "-Wno-pass-failed",    NULL};

/* hiprtc has no headers, but has built in what kernels use of these. */
static const char *const stand_in_headers[] = {GANTRY_CUDA_CXX_HEADERS, "hip/hip_runtime.h",
                                               "hip/hip_cooperative_groups.h", "hip/hip_fp16.h", NULL};

/* What hiprtc itself reads. */
static const char *const variables[] = {"HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND",
                                        "GPU_ENABLE_WGP_MODE"};

static bool has_stand_in(const char *name) {
    const char *const *header = stand_in_headers;
    while (*header && strcmp(*header, name) != 0) header++;
    return *header;
}

static gantry_status identify(const gantry_compile_request *request, gantry_buffer *identity) {
    (void)request;
    const gantry_hiprtc *hiprtc;
    GANTRY_TRY(gantry_hiprtc_load(&hiprtc));
    struct stat file = {0};
    stat(hiprtc->path, &file);
    gantry_buffer_format(identity, "hiprtc %s %jd %jd", hiprtc->path, (intmax_t)file.st_size, (intmax_t)file.st_mtime);
    for (size_t i = 0; i < GANTRY_COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value) gantry_buffer_format(identity, "\n%s=%s", variables[i], value);
    }
    return gantry_buffer_check(identity);
}

/* What hiprtc is given. */
typedef struct job {
    gantry_arena arena;
    gantry_buffer text;
    gantry_header_arrays headers;
    const char *target;
    const char **options;
    size_t option_count;
    bool failed; /* for want of memory */
} job;

static void add_part(job *made, const char *flag, const char *value, size_t length) {
    char *option = gantry_arena_allocate(&made->arena, strlen(flag) + length + 1, 1);
    const char **options = gantry_arena_grow(&made->arena, made->options, made->option_count, sizeof *options);
    made->failed |= !option || !options;
    if (made->failed) return;
    memcpy(stpcpy(option, flag), value, length);
    options[made->option_count++] = option;
    made->options = options;
}

static void add_option(job *made, const char *flag, const char *value) {
    add_part(made, flag, value, strlen(value));
}

static void add_each(job *made, const char *flag, const char *const *values) {
    for (; *values; values++) add_option(made, flag, *values);
}

/* hiprtc takes the first option that names a target, so the one that gets checked goes before all. */
static void list_options(const gantry_compile_request *request, job *made) {
    const gantry_source *source = request->source;
    made->target = request->architecture ? request->architecture : default_target;
    for (const char *const *option = request->options; *option; option++)
        if (strstr(*option, "--offload-arch=") == *option || strstr(*option, "--gpu-architecture=") == *option)
            made->target = strchr(*option, '=') + 1;
    add_option(made, "--offload-arch=", made->target);

    if (request->format == GANTRY_FORMAT_PORTABLE) {
        add_each(made, "", portable_options);
    } else {
        size_t folder = gantry_path_directory_length(source->path);
        add_option(made, "-std=c++17", "");
        add_part(made, folder ? "-I" : "-I.", source->path, folder);
        add_each(made, "-I", source->include_directories);
    }
    for (const char *const *define = source->defines; *define; define++)
        if (gantry_define_configures_compiler(*define)) add_option(made, "-D", *define);
    if (request->flags & GANTRY_PROGRAM_FAST_MATH) {
        add_option(made, "-ffast-math", "");
        add_option(made, "-fno-finite-math-only", "");
    }
    if (request->flags & GANTRY_PROGRAM_NO_FMA) add_option(made, "-ffp-contract=off", "");
    add_each(made, "", request->options);
}

static hiprtcResult fetch(hiprtcProgram program, hiprtcResult (*get_size)(hiprtcProgram, size_t *),
                          hiprtcResult (*get)(hiprtcProgram, char *), gantry_buffer *part) {
    size_t size = 0;
    hiprtcResult result = get_size(program, &size);
    if (result || size == 0) return result;
    char *room = gantry_buffer_extend(part, size);
    return room ? get(program, room) : HIPRTC_ERROR_OUT_OF_MEMORY;
}

static hiprtcResult run(const gantry_hiprtc *hiprtc, hiprtcProgram program, const char *instance, const job *given,
                        gantry_buffer *parts) {
    gantry_buffer *log = &parts[GANTRY_PART_LOG];
    hiprtcResult result = instance ? hiprtc->hiprtcAddNameExpression(program, instance) : HIPRTC_SUCCESS;
    if (!result) result = hiprtc->hiprtcCompileProgram(program, (int)given->option_count, given->options);
    bool has_log = !fetch(program, hiprtc->hiprtcGetProgramLogSize, hiprtc->hiprtcGetProgramLog, log);
    if (log->size) gantry_buffer_truncate(log, has_log ? strlen(log->data) : 0);
    if (!result) result = fetch(program, hiprtc->hiprtcGetCodeSize, hiprtc->hiprtcGetCode, &parts[GANTRY_PART_BINARY]);
    const char *symbol = "";
    if (!result && instance) result = hiprtc->hiprtcGetLoweredName(program, instance, &symbol);
    if (!result && instance) gantry_buffer_append_text(&parts[GANTRY_PART_SYMBOL], symbol);
    return parts[GANTRY_PART_SYMBOL].failed ? HIPRTC_ERROR_OUT_OF_MEMORY : result;
}

static gantry_status compile_job(const gantry_hiprtc *hiprtc, const gantry_compile_request *request, const job *given,
                                 gantry_compiled *compiled) {
    const gantry_header_arrays *headers = &given->headers;
    hiprtcProgram program;
    hiprtcResult result = hiprtc->hiprtcCreateProgram(&program, given->text.data, "gantry_source.hip", headers->count,
                                                      headers->texts, headers->names);
    if (!result) {
        gantry_status status = gantry_hiprtc_check_target(given->target);
        if (status == GANTRY_OK) result = run(hiprtc, program, request->instance, given, compiled->parts);
        hiprtc->hiprtcDestroyProgram(&program);
        if (!result) return status;
    }
    if (result == HIPRTC_ERROR_OUT_OF_MEMORY) return GANTRY_FAIL_MEMORY();
    const gantry_buffer *log = &compiled->parts[GANTRY_PART_LOG];
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s doesn't compile:\n%s", request->source->path,
                                 log->size ? log->data : hiprtc->hiprtcGetErrorString(result));
}

static gantry_status compile_as_given(const gantry_compile_request *request, gantry_compiled *compiled) {
    const gantry_source *source = request->source;
    const gantry_hiprtc *hiprtc;
    GANTRY_TRY(gantry_hiprtc_load(&hiprtc));
    job made = {0};
    /* Before the user's macros, which would reach into it. */
    if (request->format != GANTRY_FORMAT_PORTABLE)
        gantry_buffer_append_text(&made.text, gantry_embedded_hip_native_prelude);
    list_options(request, &made);
    gantry_source_text_add_defines(source, &made.text);
    gantry_status status = gantry_source_text_add_body(source, &made.text);
    if (status == GANTRY_OK)
        status = gantry_header_copies_list(request->headers, stand_in_headers, gantry_embedded_hip_c_library,
                                           &made.arena, &made.headers);
    if (status == GANTRY_OK)
        status = made.failed ? GANTRY_FAIL_MEMORY() : compile_job(hiprtc, request, &made, compiled);
    gantry_buffer_free(&made.text);
    gantry_arena_free(&made.arena);
    return status;
}

static gantry_status compile(const gantry_compile_request *request, gantry_compiled *compiled) {
    return gantry_signatures_compile(compile_as_given, request, compiled);
}

const gantry_compiler gantry_hip_compiler = {.identify = identify,
                                             .compile = compile,
                                             .has_stand_in = has_stand_in,
                                             .searches_cpath = true,
                                             .dialect = &gantry_hip_dialect};
