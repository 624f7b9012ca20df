#include "toolchain/host/cuda/object.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "base/reach.h"
#include "base/text.h"
#include "formats/cxx/demangle.h"
#include "formats/cxx/type.h"
#include "formats/variables.h"
#include "language/dialects/cpu/abi.h"
#include "toolchain/host/cuda/device/abi.h"

enum { MAX_STATIC_SHARED_BYTES = 48 << 10 };

static const char signature_prefix[] = "_ZN11gantry_cuda9signatureI";

enum { IS_DATA = 1 << 0, HOLDS_CODE = 1 << 1, NAMES_SCRATCH = 1 << 2, IS_GRID_BARRIER = 1 << 3 };

/* A function or a variable. There is one for each section. */
typedef struct node {
    gantry_vertex vertex;            /* its edges lead to what it names */
    const gantry_elf_symbol *symbol; /* or NULL */
    const gantry_elf_section *relocations;
} node;

typedef struct graph {
    const gantry_elf_file *file;
    node *nodes;
} graph;

static bool has_flag(const graph *program, uint32_t section, uint64_t flag) {
    return program->file->sections[section].header.sh_flags & flag;
}

static gantry_status make_graph(const gantry_elf_file *file, gantry_arena *arena, graph *program) {
    *program = (graph){file, gantry_arena_allocate(arena, file->section_count, sizeof *program->nodes)};
    if (!program->nodes) return GANTRY_FAIL_MEMORY();
    for (uint32_t i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *header = &file->sections[i].header;
        if (header->sh_type == SHT_RELA && header->sh_info < file->section_count)
            program->nodes[header->sh_info].relocations = &file->sections[i];
    }
    /* A name with a dot is the compiler's own alias or fragment. */
    for (const gantry_elf_symbol *symbol = file->symbols; symbol < file->symbols + file->symbol_count; symbol++)
        if (symbol->section && symbol->entry.st_size && !strchr(symbol->name, '.'))
            program->nodes[symbol->section].symbol = symbol;
    return GANTRY_OK;
}

/* The symbol that a section's relocation names, or NULL past the last. */
static const gantry_elf_symbol *get_target(const graph *program, uint32_t section, size_t index) {
    const gantry_elf_section *table = program->nodes[section].relocations;
    Elf64_Rela relocation;
    if (!table || index >= table->size / sizeof relocation) return NULL;
    memcpy(&relocation, table->data + index * sizeof relocation, sizeof relocation);
    uint64_t symbol = ELF64_R_SYM(relocation.r_info);
    return symbol < program->file->symbol_count ? &program->file->symbols[symbol] : NULL;
}

static bool is_signature(const gantry_elf_symbol *symbol) {
    return symbol && gantry_starts_with(symbol->name, signature_prefix);
}

/* NULL unless the section is a kernel. */
static const gantry_elf_symbol *find_signature(const graph *program, uint32_t section) {
    if (!program->nodes[section].symbol || !has_flag(program, section, SHF_EXECINSTR)) return NULL;
    const gantry_elf_symbol *target;
    for (size_t i = 0; (target = get_target(program, section, i)); i++)
        if (is_signature(program->nodes[target->section].symbol)) return program->nodes[target->section].symbol;
    return NULL;
}

/* ---- What a kernel reaches --------------------------------------------------------------------------------------- */

/* The guard of a variable with a constructor is thread-local too. The host may align an array more than its type asks,
 * but a type's alignment divides its size. */
static void count_shared(const graph *program, uint32_t section, gantry_kernel_facts *kernel) {
    const gantry_elf_symbol *variable = program->nodes[section].symbol;
    if (!variable || gantry_cpu_cuda_is_guard(variable)) return;
    kernel->static_local_bytes = gantry_saturating_add(kernel->static_local_bytes, variable->entry.st_size);
}

static gantry_status link_section(graph *program, uint32_t section, gantry_arena *arena) {
    const gantry_elf_symbol *target, *own = program->nodes[section].symbol;
    gantry_vertex *vertex = &program->nodes[section].vertex;
    if (!has_flag(program, section, SHF_EXECINSTR)) vertex->marks = IS_DATA;
    if (own && strcmp(own->name, "gantry_cuda_grid_barrier_") == 0) vertex->marks |= IS_GRID_BARRIER;
    for (size_t i = 0; (target = get_target(program, section, i)); i++) {
        node *named = &program->nodes[target->section];
        if (gantry_cpu_cuda_is_extern_shared(target)) vertex->marks |= NAMES_SCRATCH;
        if (vertex->marks & IS_DATA && has_flag(program, target->section, SHF_EXECINSTR)) vertex->marks |= HOLDS_CODE;
        if (target->section && !is_signature(named->symbol))
            GANTRY_TRY(gantry_vertex_link(arena, vertex, &named->vertex));
    }
    return GANTRY_OK;
}

static uint32_t reach_marks(gantry_vertex *from, uint32_t ends) {
    uint32_t marks = 0;
    gantry_vertex_list_reached(from, ends);
    for (const gantry_vertex *at = from; at; at = at->next) marks |= at->marks & ends ? 0 : at->marks;
    return marks;
}

/* What a kernel reaches only through data, such as a table of functions, it may never use. */
static gantry_status read_uses(graph *program, uint32_t section, gantry_kernel_facts *kernel) {
    gantry_vertex *root = &program->nodes[section].vertex;
    uint32_t certain = reach_marks(root, IS_DATA), possible = reach_marks(root, 0);
    kernel->uses_scratch = gantry_fact_of(certain & NAMES_SCRATCH, possible & NAMES_SCRATCH);
    kernel->uses_grid_barrier = gantry_fact_of(certain & IS_GRID_BARRIER, possible & IS_GRID_BARRIER);
    kernel->grid = possible & HOLDS_CODE ? GANTRY_GRID_UNSEEN_CALLS : GANTRY_GRID_MOVES;
    for (const gantry_vertex *at = root; at; at = at->next) {
        uint32_t reached = (uint32_t)((const node *)at - program->nodes);
        if (has_flag(program, reached, SHF_TLS)) count_shared(program, reached, kernel);
    }
    if (kernel->static_local_bytes <= MAX_STATIC_SHARED_BYTES) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_PROGRAM,
                       "%s: kernel '%s' has %" PRIu64 " bytes of __shared__ variables, and CUDA allows %d; "
                       "an extern __shared__ array can be larger",
                       program->file->source->path, kernel->name, kernel->static_local_bytes, MAX_STATIC_SHARED_BYTES);
}

/* ---- Signatures -------------------------------------------------------------------------------------------------- */

static gantry_status read_signature(const gantry_elf_file *file, const gantry_elf_symbol *symbol, gantry_arena *arena,
                                    gantry_kernel_facts *kernel) {
    const gantry_elf_section *section = &file->sections[symbol->section];
    gantry_cpu_cuda_signature head;
    gantry_cpu_cuda_parameter parameter;
    if (symbol->entry.st_value || section->size < sizeof head) return GANTRY_ELF_DAMAGED(file, "a signature is cut");
    memcpy(&head, section->data, sizeof head);
    if (head.parameter_count > (section->size - sizeof head) / sizeof parameter)
        return GANTRY_ELF_DAMAGED(file, "a signature lacks parameters");

    kernel->bound_group_items = head.bound_items;
    kernel->parameter_count = head.parameter_count;
    kernel->parameters = gantry_arena_allocate(arena, head.parameter_count, sizeof *kernel->parameters);
    gantry_cxx_type *types = gantry_arena_allocate(arena, head.parameter_count, sizeof *types);
    if (!kernel->parameters || !types) return GANTRY_FAIL_MEMORY();
    for (uint32_t i = 0; i < head.parameter_count; i++) {
        memcpy(&parameter, section->data + sizeof head + i * sizeof parameter, sizeof parameter);
        kernel->parameters[i] =
            (gantry_parameter_facts){.name = "", .size = parameter.size, .offset = parameter.offset};
        kernel->argument_bytes = parameter.offset + parameter.size;
        types[i] = gantry_cxx_type_of_code(parameter.type_code);
        _Static_assert(sizeof parameter.fields == sizeof types->fields, "both hold type_fields.cuh's list");
        memcpy(types[i].fields, parameter.fields, sizeof parameter.fields);
    }
    return gantry_cxx_types_apply(types, head.parameter_count, arena, kernel);
}

static gantry_status add_kernel(graph *program, uint32_t section, const gantry_elf_symbol *signature,
                                gantry_arena *arena, gantry_cpu_cuda_object *object) {
    gantry_program_facts *facts = &object->facts;
    facts->kernels = gantry_arena_grow(arena, facts->kernels, facts->kernel_count, sizeof *facts->kernels);
    const char *entry_symbol = gantry_arena_copy(arena, signature->name, strlen(signature->name));
    if (!facts->kernels || !entry_symbol) return GANTRY_FAIL_MEMORY();
    gantry_kernel_facts *kernel = &facts->kernels[facts->kernel_count++];
    *kernel = (gantry_kernel_facts){.kind = GANTRY_KERNEL_NATIVE, .entry_symbol = entry_symbol};

    const char *symbol = program->nodes[section].symbol->name;
    GANTRY_TRY(gantry_kernel_facts_set_symbol(kernel, arena, symbol, strlen(symbol)));
    GANTRY_TRY(read_signature(program->file, signature, arena, kernel));
    return read_uses(program, section, kernel);
}

/* ---- Variables --------------------------------------------------------------------------------------------------- */

/* `reached` is set for an instance, whose launches copy each variable that is listed. */
static bool is_variable(void *reached, const gantry_elf_symbol *symbol, const gantry_elf_section *section,
                        gantry_variable_facts *variable) {
    variable->is_fixed = !(section->header.sh_flags & SHF_WRITE) || gantry_starts_with(section->name, ".data.rel.ro");
    return ELF64_ST_TYPE(symbol->entry.st_info) == STT_OBJECT && (!reached || ((bool *)reached)[symbol->section]);
}

static bool is_among(const gantry_name_index *names, const char *name) {
    const char *end = name + strcspn(name, "<"), *colon = memrchr(name, ':', (size_t)(end - name));
    const char *start = colon ? colon + 1 : name;
    return gantry_name_index_find(names, start, (size_t)(end - start), &(uint32_t){0});
}

/* The object doesn't tell the device's variables from the host's. A function's static ones are all the device's. */
static gantry_status list_variables(graph *program, uint32_t instance, const gantry_cpu_cuda_names *names,
                                    gantry_arena *arena, gantry_program_facts *facts) {
    bool *reached = instance ? gantry_arena_allocate(arena, program->file->section_count, sizeof *reached) : NULL;
    if (instance && !reached) return GANTRY_FAIL_MEMORY();
    gantry_vertex *root = instance ? &program->nodes[instance].vertex : NULL;
    if (root) gantry_vertex_list_reached(root, 0);
    for (const gantry_vertex *at = root; at; at = at->next) reached[(const node *)at - program->nodes] = true;
    GANTRY_TRY(gantry_program_facts_add_elf_variables(facts, arena, program->file, is_variable, reached));

    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->variable_count; i++) {
        gantry_variable_facts variable = facts->variables[i];
        bool is_device = is_among(&names->device, variable.name) ||
                         (gantry_starts_with(variable.symbol, "_ZZ") && !variable.is_fixed);
        variable.is_constant = !is_device || variable.is_fixed;
        if (is_device || is_among(&names->constant, variable.name)) facts->variables[kept++] = variable;
    }
    facts->variable_count = kept;
    return GANTRY_OK;
}

gantry_status gantry_cpu_cuda_object_read(const gantry_source *source, const gantry_cpu_cuda_names *variables,
                                          gantry_arena *arena, gantry_cpu_cuda_object *object) {
    *object = (gantry_cpu_cuda_object){0};
    graph program;
    uint32_t instance = 0;
    GANTRY_TRY(gantry_elf_open(source, arena, &object->file));
    GANTRY_TRY(make_graph(&object->file, arena, &program));
    for (uint32_t section = 1; section < object->file.section_count; section++)
        if (has_flag(&program, section, SHF_ALLOC)) GANTRY_TRY(link_section(&program, section, arena));
    for (uint32_t section = 1; section < object->file.section_count; section++) {
        const gantry_elf_symbol *signature = find_signature(&program, section), *own = program.nodes[section].symbol;
        if (signature) GANTRY_TRY(add_kernel(&program, section, signature, arena, object));
        if (!own || strcmp(own->name, GANTRY_CPU_CUDA_INSTANCE) != 0) continue;
        const gantry_elf_symbol *target = get_target(&program, section, 0);
        if (target && find_signature(&program, target->section)) instance = target->section;
    }
    if (instance) object->instance = program.nodes[instance].symbol->name;
    return list_variables(&program, instance, variables, arena, &object->facts);
}
