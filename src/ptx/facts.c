/* The reader of PTX: a module's header and its kernels' signatures. ptx_uses.c reads the bodies. Whatever else the
 * module holds is the driver's to judge. */
#include "formats/native.h"

#include "base/numbers.h"
#include "formats/cxx/demangle.h"
#include "formats/marker.h"
#include "ptx/traits.h"
#include "ptx/uses.h"

typedef struct ptx_reader {
    gantry_ptx_lexer lexer;
    gantry_ptx_uses uses;
    gantry_markers markers; /* in the arena of `uses` */
    gantry_arena *arena;
    gantry_program_facts *facts;
} ptx_reader;

/* Compilers declare pointers as plain .u64, so a 64-bit integer's type says nothing. */
static const struct {
    const char *name;
    uint32_t size;
    gantry_type type;
} parameter_types[] = {
    {".s8", 1, GANTRY_TYPE_SIGNED},       {".s16", 2, GANTRY_TYPE_SIGNED},         {".s32", 4, GANTRY_TYPE_SIGNED},
    {".u8", 1, GANTRY_TYPE_UNSIGNED},     {".u16", 2, GANTRY_TYPE_UNSIGNED},       {".u32", 4, GANTRY_TYPE_UNSIGNED},
    {".f32", 4, GANTRY_TYPE_FLOAT},       {".f64", 8, GANTRY_TYPE_FLOAT},          {".s64", 8, GANTRY_TYPE_UNKNOWN},
    {".u64", 8, GANTRY_TYPE_UNKNOWN},     {".b8", 1, GANTRY_TYPE_UNKNOWN},         {".b16", 2, GANTRY_TYPE_UNKNOWN},
    {".b32", 4, GANTRY_TYPE_UNKNOWN},     {".b64", 8, GANTRY_TYPE_UNKNOWN},        {".b128", 16, GANTRY_TYPE_UNKNOWN},
    {".f16", 2, GANTRY_TYPE_UNKNOWN},     {".f16x2", 4, GANTRY_TYPE_UNKNOWN},      {".texref", 8, GANTRY_TYPE_UNKNOWN},
    {".surfref", 8, GANTRY_TYPE_UNKNOWN}, {".samplerref", 8, GANTRY_TYPE_UNKNOWN},
};

static gantry_status take_count(gantry_ptx_lexer *lexer, uint32_t *count) {
    uint64_t value;
    if (!gantry_ptx_integer(lexer->token, &value) || value == 0 || value > UINT32_MAX)
        return GANTRY_PTX_EXPECTED(lexer, "a positive 32-bit number");
    gantry_ptx_take(lexer);
    *count = (uint32_t)value;
    return GANTRY_OK;
}

static gantry_status take_sizes(gantry_ptx_lexer *lexer, uint32_t sizes[3]) {
    sizes[1] = sizes[2] = 1;
    GANTRY_TRY(take_count(lexer, &sizes[0]));
    for (int i = 1; i < 3 && gantry_ptx_accept(lexer, ","); i++) GANTRY_TRY(take_count(lexer, &sizes[i]));
    return GANTRY_OK;
}

static gantry_status take_name(gantry_ptx_lexer *lexer, gantry_ptx_token *name) {
    if (lexer->token.kind != GANTRY_PTX_NAME) return GANTRY_PTX_EXPECTED(lexer, "a name");
    *name = gantry_ptx_take(lexer);
    return GANTRY_OK;
}

/* Skips a bracketed list, if one is next. */
static gantry_status skip_list(gantry_ptx_lexer *lexer, const char *open, const char *close) {
    if (!gantry_ptx_accept(lexer, open)) return GANTRY_OK;
    for (size_t depth = 1; depth > 0; gantry_ptx_take(lexer)) {
        if (gantry_ptx_at_end(lexer)) return GANTRY_PTX_EXPECTED(lexer, "a closing bracket");
        if (gantry_ptx_at(lexer, open)) depth++;
        if (gantry_ptx_at(lexer, close)) depth--;
    }
    return GANTRY_OK;
}

/* Reads up to four digits, and moves past them. */
static uint32_t read_digits(const char **at) {
    uint32_t value = 0;
    for (int i = 0; i < 4 && **at >= '0' && **at <= '9'; i++) value = 10 * value + (uint32_t)(*(*at)++ - '0');
    return value;
}

static gantry_status read_module_header(gantry_ptx_lexer *lexer, gantry_program_facts *facts) {
    if (!gantry_ptx_accept(lexer, ".version")) return GANTRY_PTX_EXPECTED(lexer, ".version");
    const char *at = lexer->token.text;
    uint32_t major = read_digits(&at);
    if (major == 0 || *at++ != '.') return GANTRY_PTX_EXPECTED(lexer, "a version such as 8.7");
    facts->ptx_version = 10 * major + read_digits(&at);
    gantry_ptx_take(lexer);

    if (!gantry_ptx_accept(lexer, ".target")) return GANTRY_PTX_EXPECTED(lexer, ".target");
    do {
        gantry_ptx_token target;
        GANTRY_TRY(take_name(lexer, &target));
        if (strncmp(target.text, "sm_", 3) != 0 && strncmp(target.text, "compute_", 8) != 0) continue;
        at = strchr(target.text, '_') + 1;
        facts->architecture = read_digits(&at);
    } while (gantry_ptx_accept(lexer, ","));
    return GANTRY_OK;
}

static gantry_status take_parameter_type(gantry_ptx_lexer *lexer, gantry_parameter_facts *parameter) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(parameter_types); i++) {
        if (!gantry_ptx_accept(lexer, parameter_types[i].name)) continue;
        parameter->size = parameter_types[i].size;
        parameter->type = parameter_types[i].type;
        return GANTRY_OK;
    }
    return GANTRY_PTX_EXPECTED(lexer, "a parameter's type");
}

/* .param [.align N] .type [.ptr [.space] [.align N]], where the second alignment is that of what is pointed to. */
static gantry_status take_parameter_head(gantry_ptx_lexer *lexer, gantry_parameter_facts *parameter,
                                         uint32_t *alignment) {
    if (!gantry_ptx_accept(lexer, ".param")) return GANTRY_PTX_EXPECTED(lexer, ".param");
    *alignment = 1;
    if (gantry_ptx_accept(lexer, ".align")) GANTRY_TRY(take_count(lexer, alignment));
    GANTRY_TRY(take_parameter_type(lexer, parameter));
    if (gantry_ptx_accept(lexer, ".align")) GANTRY_TRY(take_count(lexer, alignment));
    *alignment = (uint32_t)gantry_max(*alignment, parameter->size);
    if (!gantry_ptx_accept(lexer, ".ptr")) return GANTRY_OK;
    parameter->type = GANTRY_TYPE_POINTER;
    while (lexer->token.kind == GANTRY_PTX_DIRECTIVE || lexer->token.kind == GANTRY_PTX_NUMBER) gantry_ptx_take(lexer);
    return GANTRY_OK;
}

static gantry_status read_parameter(ptx_reader *reader, gantry_kernel_facts *kernel) {
    gantry_ptx_lexer *lexer = &reader->lexer;
    gantry_parameter_facts parameter = {.head = "", .tail = ""};
    uint32_t alignment;
    gantry_ptx_token name;
    GANTRY_TRY(take_parameter_head(lexer, &parameter, &alignment));
    GANTRY_TRY(take_name(lexer, &name));
    uint64_t size = parameter.size;
    while (gantry_ptx_accept(lexer, "[")) {
        uint32_t count;
        GANTRY_TRY(take_count(lexer, &count));
        if (!gantry_ptx_accept(lexer, "]")) return GANTRY_PTX_EXPECTED(lexer, "']'");
        size = gantry_saturating_multiply(size, count);
        parameter.type = GANTRY_TYPE_UNKNOWN;
    }
    uint64_t offset = gantry_round_up(kernel->argument_bytes, alignment), end = gantry_saturating_add(offset, size);
    if (end > UINT32_MAX) return GANTRY_PTX_EXPECTED(lexer, "less than 4 GiB of parameters");
    parameter.size = (uint32_t)size;
    parameter.offset = (uint32_t)offset;
    kernel->argument_bytes = (uint32_t)end;

    /* A compiler's "saxpy_param_0" is no name that the user gave. */
    bool is_generated = memmem(name.text, name.length, "_param_", strlen("_param_")) != NULL;
    parameter.name = is_generated ? "" : gantry_arena_copy(reader->arena, name.text, name.length);
    kernel->parameters =
        gantry_arena_grow(reader->arena, kernel->parameters, kernel->parameter_count, sizeof parameter);
    if (!parameter.name || !kernel->parameters) return GANTRY_FAIL_MEMORY();
    kernel->parameters[kernel->parameter_count++] = parameter;
    return GANTRY_OK;
}

static gantry_status read_parameters(ptx_reader *reader, gantry_kernel_facts *kernel) {
    gantry_ptx_lexer *lexer = &reader->lexer;
    if (!gantry_ptx_accept(lexer, "(") || gantry_ptx_accept(lexer, ")")) return GANTRY_OK;
    do GANTRY_TRY(read_parameter(reader, kernel));
    while (gantry_ptx_accept(lexer, ","));
    return gantry_ptx_accept(lexer, ")") ? GANTRY_OK : GANTRY_PTX_EXPECTED(lexer, "',' or ')'");
}

/* Stops at the body, or at whatever follows a mere declaration. */
static gantry_status read_attributes(gantry_ptx_lexer *lexer, gantry_kernel_facts *kernel) {
    while (lexer->token.kind == GANTRY_PTX_DIRECTIVE) {
        gantry_ptx_token attribute = gantry_ptx_take(lexer);
        if (gantry_ptx_is(attribute, ".maxntid")) {
            uint32_t bound[3];
            GANTRY_TRY(take_sizes(lexer, bound));
            kernel->bound_group_items = gantry_saturate_32(gantry_volume_32(bound));
        } else if (gantry_ptx_is(attribute, ".reqntid")) {
            GANTRY_TRY(take_sizes(lexer, kernel->required_group_size));
        } else if (gantry_ptx_is(attribute, ".reqnctapercluster")) {
            GANTRY_TRY(take_sizes(lexer, kernel->required_cluster_size));
        } else if (gantry_ptx_is(attribute, ".maxclusterrank")) {
            GANTRY_TRY(take_count(lexer, &kernel->max_cluster_groups));
        } else if (gantry_ptx_is(attribute, ".explicitcluster")) {
            kernel->needs_cluster = true;
        } else {
            while (lexer->token.kind == GANTRY_PTX_NUMBER || lexer->token.kind == GANTRY_PTX_STRING ||
                   gantry_ptx_at(lexer, ","))
                gantry_ptx_take(lexer);
            if (gantry_ptx_is(attribute, ".pragma")) gantry_ptx_accept(lexer, ";");
        }
    }
    if (kernel->required_cluster_size[0]) kernel->needs_cluster = false;
    if (gantry_ptx_at(lexer, "{") || gantry_ptx_at(lexer, ";")) return GANTRY_OK;
    return GANTRY_PTX_EXPECTED(lexer, "'{' or ';'");
}

static gantry_status read_kernel(ptx_reader *reader) {
    gantry_ptx_lexer *lexer = &reader->lexer;
    gantry_kernel_facts kernel = {.kind = GANTRY_KERNEL_NATIVE};
    gantry_ptx_token name;
    GANTRY_TRY(take_name(lexer, &name));
    gantry_ptx_lexer header = *lexer;
    GANTRY_TRY(read_parameters(reader, &kernel));
    GANTRY_TRY(read_attributes(lexer, &kernel));
    if (gantry_ptx_accept(lexer, ";")) return GANTRY_OK;
    GANTRY_TRY(gantry_ptx_uses_read_body(&reader->uses, name, true, header, lexer));
    GANTRY_TRY(gantry_kernel_facts_set_symbol(&kernel, reader->arena, name.text, name.length));

    gantry_program_facts *facts = reader->facts;
    gantry_kernel_facts *kernels = gantry_arena_grow(reader->arena, facts->kernels, facts->kernel_count, sizeof kernel);
    if (!kernels) return GANTRY_FAIL_MEMORY();
    kernels[facts->kernel_count++] = kernel;
    facts->kernels = kernels;
    return GANTRY_OK;
}

/* .func [.attribute(...)] [(results)] name [(parameters)] attributes */
static gantry_status read_function(ptx_reader *reader) {
    gantry_ptx_lexer *lexer = &reader->lexer, header = *lexer;
    gantry_ptx_token name;
    gantry_kernel_facts ignored = {0};
    if (gantry_ptx_accept(lexer, ".attribute")) GANTRY_TRY(skip_list(lexer, "(", ")"));
    GANTRY_TRY(skip_list(lexer, "(", ")"));
    GANTRY_TRY(take_name(lexer, &name));
    GANTRY_TRY(skip_list(lexer, "(", ")"));
    GANTRY_TRY(read_attributes(lexer, &ignored));
    if (gantry_ptx_accept(lexer, ";")) return gantry_ptx_uses_declare(&reader->uses, name);
    return gantry_ptx_uses_read_body(&reader->uses, name, false, header, lexer);
}

static gantry_status read_alias(ptx_reader *reader) {
    gantry_ptx_token alias, target;
    GANTRY_TRY(take_name(&reader->lexer, &alias));
    gantry_ptx_accept(&reader->lexer, ",");
    GANTRY_TRY(take_name(&reader->lexer, &target));
    return gantry_ptx_uses_alias(&reader->uses, alias, target);
}

static gantry_status read_next(ptx_reader *reader) {
    gantry_ptx_lexer *lexer = &reader->lexer;
    if (gantry_ptx_accept(lexer, ".entry")) return read_kernel(reader);
    if (gantry_ptx_accept(lexer, ".func")) return read_function(reader);
    if (gantry_ptx_accept(lexer, ".alias")) return read_alias(reader);
    if (gantry_ptx_accept(lexer, ".extern")) return gantry_ptx_uses_read_extern(&reader->uses, lexer);
    if (gantry_ptx_at(lexer, "{")) return skip_list(lexer, "{", "}"); /* an initialiser or a debug section */
    if (gantry_ptx_at(lexer, "}")) return GANTRY_PTX_EXPECTED(lexer, "a declaration");
    gantry_ptx_token other = gantry_ptx_take(lexer);
    return gantry_markers_add(&reader->markers, &reader->uses.arena, other.text, other.length);
}

/* LLVM knows that a y or z index has 16 bits, and so computes with 16 and drops comparisons. So does NVIDIA's compiler
 * where it is based on a later LLVM than 7, as it is from sm_100. A fatbin's PTX has lost the comments that say so. */
static bool may_assume_grid_limits(const gantry_source *source, const gantry_program_facts *facts) {
    const char *version = strstr(source->data, ".version");
    size_t comments = version ? (size_t)(version - source->data) : 0;
    if (memmem(source->data, comments, "Based on NVVM 7.", strlen("Based on NVVM 7."))) return false;
    return facts->architecture >= 100 || memmem(source->data, comments, "Based on NVVM", strlen("Based on NVVM")) ||
           memmem(source->data, comments, "Generated by LLVM", strlen("Generated by LLVM"));
}

static gantry_status read_module(ptx_reader *reader) {
    gantry_program_facts *facts = reader->facts;
    GANTRY_TRY(read_module_header(&reader->lexer, facts));
    while (!gantry_ptx_at_end(&reader->lexer)) GANTRY_TRY(read_next(reader));
    GANTRY_TRY(gantry_ptx_uses_resolve(&reader->uses));
    bool assumes_limits = may_assume_grid_limits(reader->lexer.source, facts);
    for (uint32_t i = 0; i < facts->kernel_count; i++) {
        gantry_ptx_uses_describe(&reader->uses, &facts->kernels[i]);
        if (assumes_limits) facts->kernels[i].grid = GANTRY_GRID_COMPILED_IN;
    }
    gantry_markers_apply(&reader->markers, facts);
    return gantry_ptx_traits_read(reader->lexer.source, facts);
}

gantry_status gantry_ptx_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    *facts = (gantry_program_facts){0};
    ptx_reader reader = {.arena = arena, .facts = facts};
    gantry_ptx_lexer_begin(&reader.lexer, source);
    gantry_status status = read_module(&reader);
    gantry_ptx_uses_free(&reader.uses);
    return status;
}
