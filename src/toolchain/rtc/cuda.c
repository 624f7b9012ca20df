#include "toolchain/rtc/cuda.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "toolchain/headers/copies.h"
#include "toolchain/rtc/rtc.h"
#include "toolchain/source_text.h"
#include "toolchain/types/signatures.h"
#include "vendor/cuda/nvrtc.h"

extern const char gantry_embedded_cuda_c_library[];

enum { DEFAULT_ARCHITECTURE = 90, MAX_ARCHITECTURES = 128 };

/* Options, each followed by a NUL. Portable kernels are C, so they take what C++20 took over from it, and their
 * helpers need no mark. Gantry's own unused helpers would each draw warning 177. */
static const char portable_options[] = "--std=c++20\0--device-as-default-execution-space\0--diag-suppress=177";

/* NVRTC has no C library, but has built in what kernels use of these. One text stands in for them all. */
static const char *const stand_in_headers[] = {GANTRY_CUDA_CXX_HEADERS, "cuda.h", "cuda_runtime.h",
                                               "device_launch_parameters.h", NULL};

static bool has_stand_in(const char *name) {
    const char *const *header = stand_in_headers;
    while (*header && strcmp(*header, name) != 0) header++;
    return *header;
}

static gantry_status identify(const gantry_compile_request *request, gantry_buffer *identity) {
    const gantry_nvrtc_files *files;
    GANTRY_TRY(gantry_nvrtc_find(request->architecture, &files));
    struct stat status = {0};
    stat(files->library, &status);
    gantry_buffer_format(identity, "nvrtc %s %jd %jd.%ld\n", files->library, (intmax_t)status.st_size,
                         (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    for (int i = 0; i < files->header_count; i++) gantry_buffer_format(identity, "%s\n", files->headers[i]);
    return gantry_buffer_check(identity);
}

static void add_option(gantry_buffer *options, const char *flag, const char *value) {
    gantry_buffer_format(options, "%s%s%c", flag, value, '\0');
}

/* A cubin where NVRTC knows the architecture, since an older driver can't finish newer PTX. Else PTX for the newest
 * that it does know. */
static gantry_status add_architecture(const gantry_nvrtc_functions *nvrtc, const gantry_compile_request *request,
                                      gantry_buffer *options) {
    for (const char *const *option = request->options; *option; option++)
        if (strncmp(*option, "-arch", 5) == 0 || strncmp(*option, "--gpu-architecture", 18) == 0) return GANTRY_OK;

    long wanted =
        request->architecture ? strtol(request->architecture + strlen("sm_"), NULL, 10) : DEFAULT_ARCHITECTURE;
    int known[MAX_ARCHITECTURES], count = 0, nearest = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) || count > MAX_ARCHITECTURES || nvrtc->nvrtcGetSupportedArchs(known))
        count = 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= wanted && known[i] > nearest) nearest = known[i];
    if (count && !nearest)
        return GANTRY_FAIL(COMPILER_NOT_FOUND,
                           "this NVRTC compiles for sm_%d and later, and the GPU is sm_%ld; set GANTRY_NVRTC to an "
                           "older one, or unset it",
                           known[0], wanted);
    if (nearest && nearest < wanted)
        gantry_buffer_format(options, "--gpu-architecture=compute_%d%c", nearest, '\0');
    else
        gantry_buffer_format(options, "--gpu-architecture=sm_%ld%c", wanted, '\0');
    return GANTRY_OK;
}

static void add_search_path(const gantry_source *source, const gantry_nvrtc_files *files, gantry_buffer *options) {
    size_t length = gantry_path_directory_length(source->path);
    gantry_buffer_format(options, "-I%.*s.%c", (int)length, source->path, '\0');
    for (const char *const *folder = source->include_directories; *folder; folder++) add_option(options, "-I", *folder);
    for (int i = 0; i < files->header_count; i++)
        gantry_buffer_format(options, "-I%s%c-I%s/cccl%c", files->headers[i], '\0', files->headers[i], '\0');
}

/* From 12.9, NVRTC starts the driver to reach its cache, unseen by the check for a fork. Gantry has its own cache. */
static void turn_off_cache(const gantry_nvrtc_functions *nvrtc, gantry_buffer *options) {
    int major = 0, minor = 0;
    nvrtc->nvrtcVersion(&major, &minor);
    if (major > 12 || (major == 12 && minor >= 9)) add_option(options, "--no-cache", "");
}

static gantry_status list_options(const gantry_nvrtc_functions *nvrtc, const gantry_compile_request *request,
                                  gantry_buffer *options) {
    const gantry_nvrtc_files *files;
    GANTRY_TRY(gantry_nvrtc_find(request->architecture, &files));
    GANTRY_TRY(add_architecture(nvrtc, request, options));
    turn_off_cache(nvrtc, options);
    if (request->format == GANTRY_FORMAT_PORTABLE)
        gantry_buffer_append(options, portable_options, sizeof portable_options);
    else
        add_search_path(request->source, files, options);
    for (const char *const *define = request->source->defines; *define; define++)
        if (gantry_define_configures_compiler(*define)) add_option(options, "-D", *define);
    if (request->flags & GANTRY_PROGRAM_FAST_MATH) add_option(options, "--use_fast_math", "");
    if (request->flags & GANTRY_PROGRAM_NO_FMA) add_option(options, "--fmad=false", "");
    if (request->check == GANTRY_CHECK_FULL) add_option(options, "--generate-line-info", "");
    for (const char *const *option = request->options; *option; option++) add_option(options, "", *option);
    return gantry_buffer_check(options);
}

static nvrtcResult run(const gantry_nvrtc_functions *nvrtc, nvrtcProgram program, const gantry_buffer *options) {
    int count = 0;
    for (size_t i = 0; i < options->size; i++) count += options->data[i] == '\0';
    const char **words = gantry_heap_allocate((size_t)count, sizeof *words), *word = options->data;
    if (!words) return NVRTC_ERROR_OUT_OF_MEMORY;
    for (int i = 0; i < count; i++, word += strlen(word) + 1) words[i] = word;
    nvrtcResult result = nvrtc->nvrtcCompileProgram(program, count, words);
    gantry_heap_free(words);
    return result;
}

static nvrtcResult fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                         nvrtcResult (*get)(nvrtcProgram, char *), bool is_text, gantry_buffer *part) {
    size_t size = 0;
    nvrtcResult result = get_size(program, &size);
    if (result || size == 0) return result;
    char *room = gantry_buffer_extend(part, size);
    if (!room) return NVRTC_ERROR_OUT_OF_MEMORY;
    result = get(program, room);
    if (!result && is_text) gantry_buffer_truncate(part, strlen(room));
    return result;
}

static nvrtcResult compile_program(const gantry_nvrtc_functions *nvrtc, nvrtcProgram program, const char *instance,
                                   const gantry_buffer *options, gantry_buffer *parts) {
    nvrtcResult result = instance ? nvrtc->nvrtcAddNameExpression(program, instance) : NVRTC_SUCCESS;
    if (!result) result = run(nvrtc, program, options);
    fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, true, &parts[GANTRY_PART_LOG]);
    if (!result)
        result = fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, true, &parts[GANTRY_PART_ASSEMBLY]);
    if (!result)
        result = fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, false, &parts[GANTRY_PART_BINARY]);
    if (result || !instance) return result;

    const char *symbol;
    result = nvrtc->nvrtcGetLoweredName(program, instance, &symbol);
    if (!result) gantry_buffer_append_text(&parts[GANTRY_PART_SYMBOL], symbol);
    return parts[GANTRY_PART_SYMBOL].failed ? NVRTC_ERROR_OUT_OF_MEMORY : result;
}

static gantry_status compile_with(const gantry_nvrtc_functions *nvrtc, const gantry_compile_request *request,
                                  const char *text, const gantry_buffer *options, gantry_compiled *compiled) {
    const gantry_source *source = request->source;
    gantry_arena arena = {0};
    gantry_header_arrays headers;
    nvrtcProgram program;
    nvrtcResult result =
        gantry_header_copies_list(request->headers, stand_in_headers, gantry_embedded_cuda_c_library, &arena, &headers)
            ? NVRTC_ERROR_OUT_OF_MEMORY
            : nvrtc->nvrtcCreateProgram(&program, text, source->path, headers.count, headers.texts, headers.names);
    if (!result) {
        result = compile_program(nvrtc, program, request->instance, options, compiled->parts);
        nvrtc->nvrtcDestroyProgram(&program);
    }
    gantry_arena_free(&arena);
    if (result == NVRTC_SUCCESS) return GANTRY_OK;
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) return GANTRY_FAIL_MEMORY();
    /* A header that only NVRTC could find, as through a macro, is not Gantry's copy. */
    const gantry_buffer *log = &compiled->parts[GANTRY_PART_LOG];
    const char *advice = strstr(gantry_buffer_text(log), "\xEF\xBB\xBF")
                             ? " NVRTC refuses a header's byte-order mark; save it as UTF-8 without one"
                             : "";
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s doesn't compile:%s\n%s", source->path, advice,
                                 log->size ? log->data : nvrtc->nvrtcGetErrorString(result));
}

static gantry_status compile_as_given(const gantry_compile_request *request, gantry_compiled *compiled) {
    const gantry_nvrtc_functions *nvrtc;
    GANTRY_TRY(gantry_nvrtc_load(request->architecture, &nvrtc));
    gantry_buffer text = {0}, options = {0};
    gantry_source_text_add_defines(request->source, &text);
    gantry_status status = gantry_source_text_add_body(request->source, &text);
    if (status == GANTRY_OK) status = list_options(nvrtc, request, &options);
    if (status == GANTRY_OK) status = compile_with(nvrtc, request, text.data, &options, compiled);
    gantry_buffer_free(&text);
    gantry_buffer_free(&options);
    return status;
}

static gantry_status compile(const gantry_compile_request *request, gantry_compiled *compiled) {
    return gantry_signatures_compile(compile_as_given, request, compiled);
}

const gantry_compiler gantry_cuda_compiler = {
    .identify = identify, .compile = compile, .has_stand_in = has_stand_in, .dialect = &gantry_cuda_dialect};
