/* The reader of cubins. NVIDIA doesn't document their layout: this is what ptxas 11.8, 12.4 and 13.0 write.
 *
 * Each kernel has a code section, and its .nv.info.<kernel> and .nv.shared.<kernel> sections name that one in sh_info.
 * The file's own .nv.info has the register counts. Info sections are lists of attributes. */
#include "formats/native.h"

#include <string.h>

#include "base/numbers.h"
#include "formats/cxx/demangle.h"
#include "formats/elf/file.h"
#include "formats/marker.h"
#include "formats/variables.h"

enum {
    SECTION_TYPE_INFO = SHT_LOPROC,
    SYMBOL_IS_KERNEL = 0x10, /* in st_other */
    FIRST_NEW_ABI = 8,       /* CUDA 13 moved the architecture within e_flags, and the PTX's to a note */
    RESERVED_SHARED_BYTES = 1024
};

enum { FORM_BYTE = 2, FORM_SIZED = 4 };

enum {
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_REQUIRED_THREADS = 0x10,
    ATTRIBUTE_PARAMETER = 0x17,
    ATTRIBUTE_REGISTERS = 0x2f,
    ATTRIBUTE_CLUSTER_SIZE = 0x3d,
    ATTRIBUTE_EXPLICIT_CLUSTER = 0x3e,
    ATTRIBUTE_MAX_CLUSTER_GROUPS = 0x3f,
    ATTRIBUTE_LARGE_PARAMETER = 0x45, /* replaces ATTRIBUTE_PARAMETER in a kernel with more than 4 KiB of them */
    ATTRIBUTE_BARRIERS = 0x4c
};

typedef struct attribute {
    uint8_t form, kind;
    uint16_t value;    /* for FORM_SIZED, the size of what follows */
    uint32_t words[3]; /* the start of what follows; the rest are zero */
} attribute;

typedef struct cubin_reader {
    gantry_elf_file file;
    gantry_arena *arena;
    gantry_program_facts *facts;
    gantry_kernel_facts **kernel_by_section;
    size_t unread_bytes; /* a damaged file can name the same bytes over and over, and must not cost more for it */
} cubin_reader;

static gantry_status spend(cubin_reader *reader, size_t bytes) {
    if (bytes > reader->unread_bytes) return GANTRY_ELF_DAMAGED(&reader->file, "its parts overlap");
    reader->unread_bytes -= bytes;
    return GANTRY_OK;
}

static gantry_status take_attribute(const cubin_reader *reader, const gantry_elf_section *section, size_t *offset,
                                    attribute *taken) {
    enum { HEAD_BYTES = offsetof(attribute, words) };
    size_t left = section->size - *offset;
    *taken = (attribute){0};
    if (left < HEAD_BYTES) return GANTRY_ELF_DAMAGED(&reader->file, "an attribute is cut short");
    memcpy(taken, section->data + *offset, HEAD_BYTES);
    size_t size = taken->form == FORM_SIZED ? taken->value : 0;
    if (size > left - HEAD_BYTES) return GANTRY_ELF_DAMAGED(&reader->file, "an attribute is cut short");
    memcpy(taken->words, section->data + *offset + HEAD_BYTES, (size_t)gantry_min(size, sizeof taken->words));
    if (taken->form == FORM_BYTE) taken->value &= 0xff;
    *offset += HEAD_BYTES + size;
    return GANTRY_OK;
}

static bool is_parameter(const attribute *found) {
    return found->kind == ATTRIBUTE_PARAMETER || found->kind == ATTRIBUTE_LARGE_PARAMETER;
}

/* Parameters come in any order, each with its position. */
static gantry_status read_parameters(cubin_reader *reader, const gantry_elf_section *section,
                                     gantry_kernel_facts *kernel) {
    kernel->parameters = gantry_arena_allocate(reader->arena, kernel->parameter_count, sizeof *kernel->parameters);
    if (!kernel->parameters) return GANTRY_FAIL_MEMORY();
    for (size_t offset = 0; offset < section->size;) {
        attribute found;
        GANTRY_TRY(take_attribute(reader, section, &offset, &found));
        if (!is_parameter(&found)) continue;
        uint32_t position = found.words[1] & 0xffff;
        uint32_t size = found.kind == ATTRIBUTE_PARAMETER ? found.words[2] >> 18 : found.words[2] & 0xffff;
        if (position >= kernel->parameter_count || kernel->parameters[position].size != 0 || size == 0)
            return GANTRY_ELF_DAMAGED(&reader->file, "a kernel's parameters are incomplete");
        kernel->parameters[position] =
            (gantry_parameter_facts){.name = "", .size = size, .offset = found.words[1] >> 16};
    }
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const gantry_parameter_facts *parameter = &kernel->parameters[i];
        if (parameter->offset < kernel->argument_bytes)
            return GANTRY_ELF_DAMAGED(&reader->file, "a kernel's parameters overlap");
        kernel->argument_bytes = parameter->offset + parameter->size;
    }
    return GANTRY_OK;
}

static gantry_status read_sizes(const cubin_reader *reader, const attribute *found, uint32_t sizes[3]) {
    if (gantry_volume_32(found->words) == 0) return GANTRY_ELF_DAMAGED(&reader->file, "a kernel requires a size of 0");
    memcpy(sizes, found->words, sizeof found->words);
    return GANTRY_OK;
}

static gantry_status read_kernel_info(cubin_reader *reader, const gantry_elf_section *section,
                                      gantry_kernel_facts *kernel) {
    if (kernel->parameters) return GANTRY_ELF_DAMAGED(&reader->file, "a kernel is described twice");
    for (size_t offset = 0; offset < section->size;) {
        attribute found;
        GANTRY_TRY(take_attribute(reader, section, &offset, &found));
        switch (found.kind) {
        case ATTRIBUTE_MAX_THREADS:
            kernel->bound_group_items = gantry_saturate_32(gantry_volume_32(found.words));
            break;
        case ATTRIBUTE_REQUIRED_THREADS: GANTRY_TRY(read_sizes(reader, &found, kernel->required_group_size)); break;
        case ATTRIBUTE_CLUSTER_SIZE: GANTRY_TRY(read_sizes(reader, &found, kernel->required_cluster_size)); break;
        case ATTRIBUTE_EXPLICIT_CLUSTER: kernel->needs_cluster = true; break;
        case ATTRIBUTE_MAX_CLUSTER_GROUPS: kernel->max_cluster_groups = found.words[0]; break;
        case ATTRIBUTE_BARRIERS: kernel->barriers = found.value; break;
        default: kernel->parameter_count += is_parameter(&found);
        }
    }
    if (kernel->required_cluster_size[0]) kernel->needs_cluster = false;
    return read_parameters(reader, section, kernel);
}

static gantry_status read_file_info(cubin_reader *reader, const gantry_elf_section *section) {
    for (size_t offset = 0; offset < section->size;) {
        attribute found;
        GANTRY_TRY(take_attribute(reader, section, &offset, &found));
        if (found.kind != ATTRIBUTE_REGISTERS || found.words[0] >= reader->file.symbol_count) continue;
        const gantry_elf_symbol *symbol = &reader->file.symbols[found.words[0]];
        gantry_kernel_facts *kernel = reader->kernel_by_section[symbol->section];
        if (kernel && symbol->entry.st_other & SYMBOL_IS_KERNEL) kernel->registers = found.words[1];
    }
    return GANTRY_OK;
}

/* From sm_90 on, the section also holds the memory that the driver reserves for each group. */
static uint64_t static_local_bytes(const cubin_reader *reader, const gantry_elf_section *section) {
    uint64_t size = section->header.sh_size;
    return reader->facts->architecture >= 90 && size >= RESERVED_SHARED_BYTES ? size - RESERVED_SHARED_BYTES : size;
}

/* After the note's three words and its owner's name come two halves: a version, and the PTX's architecture. */
static uint32_t noted_ptx_architecture(const gantry_elf_section *note) {
    enum { OFFSET = sizeof(Elf64_Nhdr) + sizeof "NVIDIA Corp" + sizeof(uint16_t) };
    uint16_t architecture = 0;
    if (note->size >= OFFSET + sizeof architecture) memcpy(&architecture, note->data + OFFSET, sizeof architecture);
    return architecture;
}

static gantry_status read_section(cubin_reader *reader, const gantry_elf_section *section) {
    uint32_t owner = section->header.sh_info;
    gantry_kernel_facts *kernel = owner < reader->file.section_count ? reader->kernel_by_section[owner] : NULL;
    if (section->header.sh_type == SECTION_TYPE_INFO) {
        GANTRY_TRY(spend(reader, section->size));
        if (kernel) return read_kernel_info(reader, section, kernel);
        if (owner == 0) return read_file_info(reader, section);
    } else if (kernel && strncmp(section->name, ".nv.shared.", strlen(".nv.shared.")) == 0) {
        kernel->static_local_bytes = static_local_bytes(reader, section);
    } else if (strcmp(section->name, ".note.nv.cuinfo") == 0 || strcmp(section->name, ".note.nv.cuver") == 0) {
        reader->facts->ptx_architecture = noted_ptx_architecture(section);
    }
    return GANTRY_OK;
}

static bool is_kernel(const gantry_elf_symbol *symbol) {
    return ELF64_ST_TYPE(symbol->entry.st_info) == STT_FUNC && symbol->entry.st_other & SYMBOL_IS_KERNEL &&
           symbol->section != 0;
}

static gantry_status list_kernels(cubin_reader *reader) {
    const gantry_elf_file *file = &reader->file;
    gantry_program_facts *facts = reader->facts;
    size_t count = 0;
    for (uint32_t i = 0; i < file->symbol_count; i++) count += is_kernel(&file->symbols[i]);
    facts->kernels = gantry_arena_allocate(reader->arena, count, sizeof *facts->kernels);
    if (!facts->kernels) return GANTRY_FAIL_MEMORY();

    for (uint32_t i = 0; i < file->symbol_count; i++) {
        const gantry_elf_symbol *symbol = &file->symbols[i];
        if (!is_kernel(symbol)) continue;
        gantry_kernel_facts *kernel = &facts->kernels[facts->kernel_count++];
        reader->kernel_by_section[symbol->section] = kernel;
        size_t length = strlen(symbol->name);
        GANTRY_TRY(spend(reader, length));
        GANTRY_TRY(gantry_kernel_facts_set_symbol(kernel, reader->arena, symbol->name, length));

        /* Where older files keep these. Attributes, if there are any, replace them. */
        const Elf64_Shdr *code = &file->sections[symbol->section].header;
        kernel->barriers = code->sh_flags >> 20 & 0x1f;
        kernel->registers = code->sh_info >> 24;
    }
    return GANTRY_OK;
}

/* The other constant banks hold arguments, and the assembler's own numbers and addresses. */
static bool is_variable(void *unused, const gantry_elf_symbol *symbol, const gantry_elf_section *section,
                        gantry_variable_facts *variable) {
    (void)unused;
    variable->is_constant = strcmp(section->name, ".nv.constant3") == 0;
    return ELF64_ST_TYPE(symbol->entry.st_info) != STT_SECTION &&
           (variable->is_constant || strcmp(section->name, ".nv.global") == 0 ||
            strcmp(section->name, ".nv.global.init") == 0);
}

static gantry_status read_cubin(cubin_reader *reader, const gantry_source *source, gantry_arena *temporary) {
    const gantry_elf_file *file = &reader->file;
    gantry_program_facts *facts = reader->facts;
    GANTRY_TRY(gantry_elf_open(source, temporary, &reader->file));
    if (file->header.e_machine != EM_CUDA)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is an ELF file for machine %u, not a cubin", source->path,
                           file->header.e_machine);
    if (file->symbol_count == 0) return GANTRY_ELF_DAMAGED(file, "it has no symbols");
    bool is_new = file->header.e_ident[EI_ABIVERSION] >= FIRST_NEW_ABI;
    facts->architecture = file->header.e_flags >> (is_new ? 8 : 0) & 0xff;
    facts->is_unlinked = file->header.e_type == ET_REL;
    if (!is_new) facts->ptx_architecture = file->header.e_flags >> 16 & 0xff;

    reader->kernel_by_section = gantry_arena_allocate(temporary, file->section_count, sizeof(gantry_kernel_facts *));
    if (!reader->kernel_by_section) return GANTRY_FAIL_MEMORY();
    GANTRY_TRY(list_kernels(reader));
    for (uint32_t i = 0; i < file->section_count; i++) GANTRY_TRY(read_section(reader, &file->sections[i]));

    for (uint32_t i = 0; i < facts->kernel_count; i++) {
        gantry_kernel_facts *kernel = &facts->kernels[i];
        if (!kernel->parameters) return GANTRY_ELF_DAMAGED(file, "a kernel has no description");
        /* Until it is linked, a kernel's resources leave out those of the functions that it calls. */
        if (facts->is_unlinked) kernel->static_local_bytes = kernel->registers = kernel->barriers = 0;
    }
    GANTRY_TRY(gantry_program_facts_add_elf_variables(facts, reader->arena, file, is_variable, NULL));
    return gantry_markers_apply_elf(file, temporary, facts);
}

gantry_status gantry_cubin_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    *facts = (gantry_program_facts){0};
    cubin_reader reader = {.arena = arena, .facts = facts, .unread_bytes = source->size};
    gantry_arena temporary = {0};
    gantry_status status = read_cubin(&reader, source, &temporary);
    gantry_arena_free(&temporary);
    return status;
}
