/* The part has a line for each kernel whose types were found: its symbol, a tab, and a code and a space for each. */
#include "toolchain/types/signatures.h"

#include <stdlib.h>
#include <string.h>

#include "base/name_index.h"
#include "formats/amd/code_object.h"
#include "formats/cxx/demangle.h"
#include "formats/cxx/type.h"
#include "formats/native.h"
#include "toolchain/cache/cached.h"
#include "toolchain/types/kernel_guesses.h"
#include "toolchain/types/probes.h"

/* ---- Making the part --------------------------------------------------------------------------------------------- */

static gantry_status read_kernels(const gantry_compile_request *request, const gantry_compiled *compiled,
                                  gantry_arena *arena, gantry_program_facts *facts) {
    bool is_hip = request->format == GANTRY_FORMAT_HIP;
    const gantry_buffer *code = &compiled->parts[is_hip ? GANTRY_PART_BINARY : GANTRY_PART_ASSEMBLY];
    gantry_source source = {.path = request->source->path, .data = gantry_buffer_text(code), .size = code->size};
    return (is_hip ? gantry_code_object_read : gantry_ptx_read)(&source, arena, facts);
}

static bool is_mangled(const gantry_kernel_facts *kernel) {
    return strncmp(kernel->symbol, "_Z", 2) == 0 || kernel->name != kernel->symbol;
}

static void write_line(const char *symbol, const char *codes, gantry_compiled *compiled) {
    if (codes) gantry_buffer_format(&compiled->parts[GANTRY_PART_SIGNATURES], "%s\t%s\n", symbol, codes);
}

/* Only the front end runs, and its failure costs nothing but these kernels' types. */
static gantry_status ask_again(gantry_compile_function *compile, const gantry_compile_request *request,
                               const gantry_buffer *symbols, gantry_compiled *compiled) {
    gantry_type_probes probes = {.only_asks = true};
    gantry_compiled unused = {0};
    gantry_status status = gantry_type_probes_compile(&probes, symbols, compile, request, &unused);
    for (uint32_t i = 0; status == GANTRY_OK && i < probes.names.count; i++)
        write_line(probes.all[i].name, probes.all[i].codes, compiled);
    gantry_compiled_free(&unused);
    gantry_type_probes_free(&probes);
    return status == GANTRY_ERROR_MEMORY ? status : GANTRY_OK;
}

/* Lists the symbols of the extern "C" kernels that no probe was for. */
static gantry_status match_kernels(gantry_type_probes *probes, const gantry_compile_request *request,
                                   gantry_compiled *compiled, gantry_buffer *missed) {
    gantry_program_facts facts;
    GANTRY_TRY(read_kernels(request, compiled, &probes->arena, &facts));
    if (!facts.kernel_count) return GANTRY_OK;
    const gantry_kernel_facts *end = facts.kernels + facts.kernel_count;
    for (const gantry_kernel_facts *kernel = facts.kernels; kernel != end; kernel++)
        if (is_mangled(kernel)) write_line(kernel->symbol, gantry_type_probes_claim(probes, kernel->name), compiled);
    GANTRY_TRY(gantry_type_probes_drop_namespaces(probes));
    for (const gantry_kernel_facts *kernel = facts.kernels; kernel != end; kernel++) {
        if (is_mangled(kernel) || !kernel->parameter_count) continue;
        const char *codes = gantry_type_probes_claim(probes, kernel->symbol);
        write_line(kernel->symbol, codes, compiled);
        if (!codes) gantry_buffer_format(missed, "%s\n", kernel->symbol);
    }
    return gantry_buffer_check(missed);
}

static gantry_status compile_and_ask(gantry_compile_function *compile, const gantry_compile_request *request,
                                     gantry_type_probes *probes, gantry_buffer *names, gantry_compiled *compiled) {
    if (request->instance)
        gantry_buffer_format(names, "%s\n", request->instance);
    else
        GANTRY_TRY(gantry_kernels_guess(request, names));
    gantry_status status = gantry_type_probes_compile(probes, names, compile, request, compiled);
    if (status == GANTRY_ERROR_PROGRAM && gantry_type_probes_are_blamed(compiled)) {
        gantry_compiled_free(compiled);
        status = compile(request, compiled);
    }
    GANTRY_TRY(status);
    if (request->instance) {
        const char *symbol = gantry_buffer_text(&compiled->parts[GANTRY_PART_SYMBOL]);
        write_line(symbol, gantry_type_probes_claim(probes, request->instance), compiled);
        return GANTRY_OK;
    }
    gantry_buffer_free(names);
    GANTRY_TRY(match_kernels(probes, request, compiled, names));
    return names->size ? ask_again(compile, request, names, compiled) : GANTRY_OK;
}

gantry_status gantry_signatures_compile(gantry_compile_function *compile, const gantry_compile_request *request,
                                        gantry_compiled *compiled) {
    if (request->format == GANTRY_FORMAT_PORTABLE) return compile(request, compiled);
    gantry_type_probes probes = {0};
    gantry_buffer names = {0};
    gantry_status status = compile_and_ask(compile, request, &probes, &names, compiled);
    gantry_buffer_free(&names);
    gantry_type_probes_free(&probes);
    GANTRY_TRY(status);
    return gantry_buffer_check(&compiled->parts[GANTRY_PART_SIGNATURES]);
}

/* ---- Reading the part -------------------------------------------------------------------------------------------- */

/* Marks a code as that of a field of the parameter before it. */
enum { FIELD_BIT = 8 };

typedef struct signature_index {
    gantry_name_index names;
    const char **codes; /* by the number of the name */
} signature_index;

static gantry_status add_signature(signature_index *index, gantry_arena *arena, const char *name, size_t length,
                                   const char *codes) {
    uint32_t count = index->names.count, number;
    GANTRY_TRY(gantry_name_index_add(&index->names, arena, name, length, &number));
    if (number < count) return GANTRY_OK;
    if (!(index->codes = gantry_arena_grow(arena, index->codes, count, sizeof *index->codes)))
        return GANTRY_FAIL_MEMORY();
    index->codes[number] = codes;
    return GANTRY_OK;
}

static gantry_status index_signatures(const gantry_compiled *compiled, gantry_arena *arena, signature_index *index) {
    const char *line = gantry_buffer_text(&compiled->parts[GANTRY_PART_SIGNATURES]);
    for (const char *tab, *end; (tab = strchr(line, '\t')) && (end = strchr(tab, '\n')); line = end + 1)
        GANTRY_TRY(add_signature(index, arena, line, (size_t)(tab - line), tab + 1));
    return GANTRY_OK;
}

static const char *find_codes(const signature_index *index, const char *name) {
    uint32_t number;
    bool found = index->codes && gantry_name_index_find(&index->names, name, strlen(name), &number);
    return found ? index->codes[number] : NULL;
}

static gantry_status apply_codes(const char *codes, gantry_arena *temporary, gantry_arena *arena,
                                 gantry_kernel_facts *kernel) {
    gantry_cxx_type *types = gantry_arena_allocate(temporary, kernel->parameter_count + 1, sizeof *types);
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

gantry_status gantry_signatures_apply(const gantry_compiled *compiled, gantry_arena *arena,
                                      gantry_program_facts *facts) {
    gantry_arena temporary = {0};
    signature_index index = {0};
    gantry_status status = index_signatures(compiled, &temporary, &index);
    for (uint32_t i = 0; status == GANTRY_OK && i < facts->kernel_count; i++) {
        gantry_kernel_facts *kernel = &facts->kernels[i];
        const char *codes = find_codes(&index, kernel->symbol);
        status = gantry_kernel_facts_read_symbol_types(kernel, arena);
        if (status == GANTRY_OK && codes) status = apply_codes(codes, &temporary, arena, kernel);
    }
    gantry_arena_free(&temporary);
    return status;
}
