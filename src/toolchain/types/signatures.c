#include "toolchain/types/signatures.h"

#include <stdlib.h>
#include <string.h>

#include "formats/cxx/type.h"
#include "toolchain/types/kernel_guesses.h"
#include "toolchain/types/probes.h"

/* Marks a code as that of a field of the parameter before it. */
enum { FIELD_BIT = 8 };

/* Gives the kernel the answer of the probe with this name, if there is one. */
static gantry_status take_answer(gantry_type_probes *probes, const char *name, gantry_arena *arena,
                                 gantry_kernel_facts *kernel, bool *is_answered) {
    const char *codes = gantry_type_probes_claim(probes, name);
    *is_answered = codes != NULL;
    if (!codes) return GANTRY_OK;
    gantry_cxx_type *types = gantry_arena_allocate(&probes->arena, kernel->parameter_count + 1, sizeof *types);
    if (!types) return GANTRY_FAIL_MEMORY();
    size_t count = 0, field_count = 0;
    for (char *end; *codes >= '0' && *codes <= '9' && count <= kernel->parameter_count; codes = end + (*end == ' ')) {
        uint64_t code = strtoull(codes, &end, 10);
        if (!(code & FIELD_BIT)) {
            types[count++] = gantry_cxx_type_of_code(code);
            field_count = 0;
        } else if (count && field_count < GANTRY_CXX_MAX_FIELDS) {
            types[count - 1].fields[field_count++] = (uint32_t)(code >> 4);
        }
    }
    return gantry_cxx_types_apply(types, count, arena, kernel);
}

static bool is_mangled(const gantry_kernel_facts *kernel) {
    return strncmp(kernel->symbol, "_Z", 2) == 0 || kernel->name != kernel->symbol;
}

/* For the kernels with mangled names, or for the rest. Lists the symbols of those that no probe was for. */
static gantry_status take_answers(gantry_type_probes *probes, bool mangled, gantry_artifact *artifact,
                                  gantry_buffer *missed) {
    gantry_buffer_truncate(missed, 0);
    for (uint32_t i = 0; i < artifact->facts.kernel_count; i++) {
        gantry_kernel_facts *kernel = &artifact->facts.kernels[i];
        bool is_answered;
        if (is_mangled(kernel) != mangled || !kernel->parameter_count) continue;
        GANTRY_TRY(take_answer(probes, kernel->name, &artifact->arena, kernel, &is_answered));
        if (!is_answered) gantry_buffer_format(missed, "%s\n", kernel->symbol);
    }
    return gantry_buffer_check(missed);
}

/* Only the front end runs, and its failure costs nothing but these kernels' types. */
static gantry_status ask_again(gantry_compile_function *compile, const gantry_compile_request *request,
                               gantry_buffer *symbols, gantry_artifact *artifact) {
    gantry_type_probes probes = {.only_asks = true};
    gantry_artifact unused = {.format = artifact->format, .path = artifact->path};
    gantry_status status = gantry_type_probes_compile(&probes, symbols, compile, request, &unused);
    if (status == GANTRY_OK) status = take_answers(&probes, false, artifact, symbols);
    gantry_artifact_free(&unused);
    gantry_type_probes_free(&probes);
    return status == GANTRY_ERROR_MEMORY ? status : GANTRY_OK;
}

static gantry_status compile_and_ask(gantry_compile_function *compile, const gantry_compile_request *request,
                                     gantry_type_probes *probes, gantry_buffer *names, gantry_artifact *artifact) {
    if (request->instance)
        gantry_buffer_format(names, "%s\n", request->instance);
    else
        GANTRY_TRY(gantry_kernels_guess(request, names));
    gantry_status status = gantry_type_probes_compile(probes, names, compile, request, artifact);
    if (status == GANTRY_ERROR_PROGRAM && gantry_type_probes_are_blamed(artifact)) {
        for (int i = 0; i < GANTRY_PART_COUNT; i++) gantry_buffer_free(&artifact->parts[i]);
        status = compile(request, artifact);
    }
    GANTRY_TRY(status);
    if (request->instance) {
        const char *symbol = gantry_buffer_text(&artifact->parts[GANTRY_PART_INSTANCE]);
        for (uint32_t i = 0; i < artifact->facts.kernel_count; i++)
            if (strcmp(artifact->facts.kernels[i].symbol, symbol) == 0)
                return take_answer(probes, request->instance, &artifact->arena, &artifact->facts.kernels[i],
                                   &(bool){0});
        return GANTRY_OK;
    }
    GANTRY_TRY(take_answers(probes, true, artifact, names));
    GANTRY_TRY(gantry_type_probes_drop_namespaces(probes));
    GANTRY_TRY(take_answers(probes, false, artifact, names));
    return names->size ? ask_again(compile, request, names, artifact) : GANTRY_OK;
}

gantry_status gantry_signatures_compile(gantry_compile_function *compile, const gantry_compile_request *request,
                                        gantry_artifact *artifact) {
    if (request->format == GANTRY_FORMAT_PORTABLE) return compile(request, artifact);
    gantry_type_probes probes = {0};
    gantry_buffer names = {0};
    gantry_status status = compile_and_ask(compile, request, &probes, &names, artifact);
    gantry_buffer_free(&names);
    gantry_type_probes_free(&probes);
    return status;
}
