#include "toolchain/types/probes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "language/lexer.h"

extern const char gantry_embedded_type_probes[];

#define PROBES_FILE "<gantry types>"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* An answer's symbol is the first, its number and the second, and then "Ly", a code and "E" for each parameter
 * and field. */
#define ANSWER_START "_Z14gantry_answer_ILy"
#define ANSWER_CODES "EPN11gantry_cuda13gantry_codes_IJ"

/* Kernels become functions that nothing calls, for which no code is made. */
static const char without_kernels[] = "#undef __global__\n#define __global__ __device__\n"
                                      "#undef __launch_bounds__\n#define __launch_bounds__(...)\n"
                                      "#undef __cluster_dims__\n#define __cluster_dims__(...)\n"
                                      "#undef __maxnreg__\n#define __maxnreg__(...)\n"
                                      "#undef __grid_constant__\n#define __grid_constant__\n";

/* `name` must last as long as the probes. */
static gantry_status add_name(gantry_type_probes *probes, const char *name, const char *codes) {
    uint32_t count = probes->names.count, number;
    if (probes->all && gantry_name_index_find(&probes->names, name, strlen(name), &number)) {
        probes->all[number].codes = NULL;
        return GANTRY_OK;
    }
    if (!(probes->all = gantry_arena_grow(&probes->arena, probes->all, count, sizeof *probes->all)))
        return GANTRY_FAIL_MEMORY();
    probes->all[count] = (struct gantry_type_probe){name, codes};
    return gantry_name_index_add(&probes->names, &probes->arena, name, strlen(name), &number);
}

static gantry_status add_names(gantry_type_probes *probes, const gantry_buffer *names) {
    GANTRY_TRY(gantry_buffer_check(names));
    char *lines = gantry_arena_copy(&probes->arena, gantry_buffer_text(names), names->size), *rest;
    if (!lines) return GANTRY_FAIL_MEMORY();
    for (char *name = strtok_r(lines, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest))
        GANTRY_TRY(add_name(probes, name, NULL));
    return GANTRY_OK;
}

static const char *last_part(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* The stand-in returns a value, so it is never taken for a kernel. */
static void write_guess(const char *name, uint32_t number, gantry_buffer *text) {
    const char *own = last_part(name);
    size_t depth = 0;
    gantry_buffer_format(text, "#ifndef %s\n", own);
    for (const char *part = name; part != own; part = strchr(part, ':') + 2, depth++)
        gantry_buffer_format(text, "namespace %.*s { ", (int)strcspn(part, ":"), part);
    gantry_buffer_format(text,
                         "namespace gantry_stand_ins_ { __device__ int %s(gantry_cuda::gantry_reader_); } "
                         "using namespace gantry_stand_ins_;",
                         own);
    while (depth--) gantry_buffer_append_text(text, " }");
    gantry_buffer_format(text, "\nGANTRY_PROBE_(%" PRIu32 ", ::%s)\n#endif\n", number, name);
}

static void write_text(const gantry_type_probes *probes, const gantry_compile_request *request, gantry_buffer *text) {
    const gantry_source *source = request->source;
    size_t skipped = 0;
    if (probes->only_asks) {
        gantry_buffer_format(text, "%s#line 1 ", without_kernels);
        gantry_literal_append(text, source->path);
        gantry_buffer_append_text(text, "\n");
        skipped = strncmp(source->data, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    }
    gantry_buffer_append(text, source->data + skipped, source->size - skipped);
    gantry_buffer_format(text, "\n\n#line 1 \"" PROBES_FILE "\"\n%s", gantry_embedded_type_probes);
    if (request->instance)
        gantry_buffer_format(text, "GANTRY_PROBE_(0, %s)\n", probes->all[0].name);
    else
        for (uint32_t i = 0; i < probes->names.count; i++) write_guess(probes->all[i].name, i, text);
}

/* After the start of an answer's symbol, in bytes that end with a NUL. */
static gantry_status read_answer(gantry_type_probes *probes, const char *symbol) {
    char *at;
    unsigned long long number = strtoull(symbol, &at, 10);
    if (number >= probes->names.count || strncmp(at, ANSWER_CODES, strlen(ANSWER_CODES)) != 0) return GANTRY_OK;
    at += strlen(ANSWER_CODES);
    char *codes = gantry_arena_allocate(&probes->arena, strspn(at, "LyE0123456789") + 1, 1);
    if (!codes) return GANTRY_FAIL_MEMORY();
    probes->all[number].codes = codes;
    for (; strncmp(at, "Ly", 2) == 0; at += *at == 'E') {
        for (at += 2; *at >= '0' && *at <= '9'; at++) *codes++ = *at;
        *codes++ = ' ';
    }
    return GANTRY_OK;
}

static gantry_status read_answers(gantry_type_probes *probes, const gantry_buffer *code) {
    const char *at = gantry_buffer_text(code), *end = at + code->size;
    while ((at = memmem(at, (size_t)(end - at), ANSWER_START, strlen(ANSWER_START))))
        GANTRY_TRY(read_answer(probes, at += strlen(ANSWER_START)));
    return GANTRY_OK;
}

gantry_status gantry_type_probes_compile(gantry_type_probes *probes, const gantry_buffer *names,
                                         gantry_compile_function *compile, const gantry_compile_request *request,
                                         gantry_artifact *artifact) {
    GANTRY_TRY(add_names(probes, names));
    if (!probes->names.count) return compile(request, artifact);
    gantry_buffer text = {0};
    write_text(probes, request, &text);
    gantry_source source = *request->source;
    source.data = text.data;
    source.size = text.size;
    gantry_compile_request probing = *request;
    probing.source = &source;
    gantry_status status = gantry_buffer_check(&text);
    if (status == GANTRY_OK) status = compile(&probing, artifact);
    gantry_buffer_free(&text);
    GANTRY_TRY(status);
    const gantry_buffer *ptx = &artifact->parts[GANTRY_PART_PTX];
    return read_answers(probes, ptx->size ? ptx : &artifact->parts[GANTRY_PART_CODE]);
}

bool gantry_type_probes_are_blamed(const gantry_artifact *artifact) {
    return strstr(gantry_buffer_text(&artifact->parts[GANTRY_PART_LOG]), PROBES_FILE) != NULL;
}

const char *gantry_type_probes_claim(gantry_type_probes *probes, const char *name) {
    uint32_t number;
    if (!gantry_name_index_find(&probes->names, name, strlen(name), &number)) return NULL;
    const char *codes = probes->all[number].codes;
    probes->all[number].codes = NULL;
    return codes;
}

gantry_status gantry_type_probes_drop_namespaces(gantry_type_probes *probes) {
    const struct gantry_type_probe *old = probes->all;
    uint32_t count = probes->names.count;
    probes->names = (gantry_name_index){0};
    probes->all = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (old[i].codes) GANTRY_TRY(add_name(probes, last_part(old[i].name), old[i].codes));
    return GANTRY_OK;
}

void gantry_type_probes_free(gantry_type_probes *probes) {
    gantry_arena_free(&probes->arena);
}
