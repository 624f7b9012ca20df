#include "toolchain/rtc/rtc.h"

#include <string.h>

#include "base/file.h"
#include "toolchain/binary.h"
#include "toolchain/headers/copies.h"
#include "toolchain/source_text.h"

enum { NO_MEMORY = 1 };

bool gantry_rtc_is_listed(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names;
}

void gantry_rtc_add_option(gantry_rtc *rtc, const char *flag, const char *value) {
    gantry_buffer_format(&rtc->options, "%s%s%c", flag, value, '\0');
}

void gantry_rtc_add_folders(gantry_rtc *rtc, const gantry_source *source) {
    gantry_buffer_format(&rtc->options, "-I%.*s.%c", (int)gantry_path_directory_length(source->path), source->path,
                         '\0');
    for (const char *const *folder = source->include_directories; *folder; folder++)
        gantry_rtc_add_option(rtc, "-I", *folder);
}

static int fetch(gantry_rtc_program program, gantry_rtc_output output, bool is_text, gantry_buffer *part) {
    size_t size = 0;
    int result = output.get ? output.get_size(program, &size) : 0;
    if (result || size == 0) return result;
    char *room = gantry_buffer_extend(part, size);
    if (!room) return NO_MEMORY;
    result = output.get(program, room);
    if (result || is_text) gantry_buffer_truncate(part, result ? 0 : strlen(room));
    return result;
}

static int run(const gantry_rtc *rtc, gantry_rtc_program program, const char *instance, gantry_arena *arena,
               gantry_buffer *parts) {
    const gantry_buffer *options = &rtc->options;
    const char **words = NULL, *symbol;
    int count = 0;
    for (size_t at = 0; at < options->size; at += strlen(options->data + at) + 1) {
        if (!(words = gantry_arena_grow(arena, words, (size_t)count, sizeof *words))) return NO_MEMORY;
        words[count++] = options->data + at;
    }
    int result = instance ? rtc->add_name(program, instance) : 0;
    if (!result) result = rtc->compile(program, count, words);
    fetch(program, rtc->log, true, &parts[GANTRY_PART_LOG]);
    if (!result) result = fetch(program, rtc->ptx, true, &parts[GANTRY_PART_PTX]);
    if (!result) result = fetch(program, rtc->code, false, &parts[GANTRY_PART_CODE]);
    if (result || !instance) return result;
    result = rtc->get_symbol(program, instance, &symbol);
    if (!result) gantry_buffer_append_text(&parts[GANTRY_PART_INSTANCE], symbol);
    return parts[GANTRY_PART_INSTANCE].failed ? NO_MEMORY : result;
}

static gantry_status explain(const gantry_rtc *rtc, int result, const gantry_artifact *artifact) {
    if (result == NO_MEMORY) return GANTRY_FAIL_MEMORY();
    /* A header that only the compiler could find, as through a macro, is not Gantry's copy. */
    const gantry_buffer *log = &artifact->parts[GANTRY_PART_LOG];
    const char *advice = strstr(gantry_buffer_text(log), "\xEF\xBB\xBF") && rtc->ptx.get
                             ? " NVRTC refuses a header's byte-order mark; save it as UTF-8 without one"
                             : "";
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s doesn't compile:%s\n%s", artifact->path, advice,
                                 log->size ? log->data : rtc->describe(result));
}

static gantry_status compile_with(gantry_rtc *rtc, const gantry_compile_request *request, gantry_arena *arena,
                                  gantry_buffer *text, gantry_artifact *artifact) {
    const gantry_source *source = request->source;
    for (const char *const *define = source->defines; *define; define++)
        if (gantry_define_configures_compiler(*define)) gantry_rtc_add_option(rtc, "-D", *define);
    for (const char *const *option = request->options; *option; option++) gantry_rtc_add_option(rtc, "", *option);
    GANTRY_TRY(gantry_buffer_check(&rtc->options));
    gantry_buffer_append_text(text, rtc->prelude);
    gantry_source_text_add_defines(source, text);
    GANTRY_TRY(gantry_source_text_add_body(source, text));
    gantry_header_arrays headers;
    GANTRY_TRY(gantry_header_copies_list(request->headers, rtc->stand_ins, rtc->stand_in_text, arena, &headers));

    gantry_rtc_program program;
    int result = rtc->create(&program, text->data, rtc->file_name, headers.count, headers.texts, headers.names);
    if (result) return explain(rtc, result, artifact);
    gantry_status status = rtc->check_target ? rtc->check_target(rtc->target) : GANTRY_OK;
    if (status == GANTRY_OK) result = run(rtc, program, request->instance, arena, artifact->parts);
    rtc->destroy(&program);
    return result ? explain(rtc, result, artifact) : status;
}

gantry_status gantry_rtc_compile(gantry_rtc *rtc, const gantry_compile_request *request, gantry_artifact *artifact) {
    gantry_arena arena = {0};
    gantry_buffer text = {0};
    gantry_status status = compile_with(rtc, request, &arena, &text, artifact);
    gantry_buffer_free(&text);
    gantry_buffer_free(&rtc->options);
    gantry_arena_free(&arena);
    GANTRY_TRY(status);
    artifact->code = rtc->code_kind;
    /* A compiler that is older than the device gives only PTX. */
    if (rtc->ptx.get && !artifact->parts[GANTRY_PART_CODE].size) gantry_artifact_keep_only_ptx(artifact);
    return request->format == GANTRY_FORMAT_PORTABLE ? GANTRY_OK : gantry_binary_read_facts(artifact);
}
