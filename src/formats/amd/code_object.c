/* The format is that of LLVM's "User Guide for AMDGPU Backend". A note describes each kernel in MessagePack, and names
 * its descriptor: the 64 bytes by which the hardware launches it. */
#include <string.h>

#include "base/name_index.h"
#include "base/numbers.h"
#include "formats/amd/msgpack.h"
#include "formats/cxx/demangle.h"
#include "formats/elf/file.h"
#include "formats/marker.h"
#include "formats/native.h"
#include "formats/variables.h"

enum {
    OS_ABI_HSA = 64,
    VERSION_OF_ABI_0 = 2, /* EI_ABIVERSION counts from here */
    OLDEST_VERSION = 3,
    NEWEST_VERSION = 6,
    NOTE_METADATA = 32
};

typedef struct descriptor {
    uint32_t static_local_bytes, others[11];
    uint32_t resources; /* COMPUTE_PGM_RSRC1 */
    uint32_t rest[3];
} descriptor;

typedef struct object_reader {
    gantry_elf_file file;
    gantry_arena *arena, temporary;
    gantry_program_facts *facts;
    gantry_msgpack note;
    gantry_name_index names; /* of data symbols */
    uint32_t *symbols;       /* the file's index for each of those */
} object_reader;

#define IS(text, expected) gantry_msgpack_text_is(text, expected)
#define EACH(count) for (uint32_t left = count; left > 0 && !note->failed; left--)

static gantry_status check_note(const object_reader *reader) {
    return reader->note.failed ? GANTRY_ELF_DAMAGED(&reader->file, "its metadata is malformed") : GANTRY_OK;
}

typedef struct argument {
    gantry_msgpack_text name, kind;
    uint32_t offset, size;
    bool read_only;
} argument;

static argument take_argument(gantry_msgpack *note) {
    argument taken = {.name = {"", 0}, .kind = {"", 0}};
    EACH(gantry_msgpack_take_map(note)) {
        gantry_msgpack_text key = gantry_msgpack_take_text(note);
        if (IS(key, ".name"))
            taken.name = gantry_msgpack_take_text(note);
        else if (IS(key, ".value_kind"))
            taken.kind = gantry_msgpack_take_text(note);
        else if (IS(key, ".offset"))
            taken.offset = gantry_msgpack_take_number(note);
        else if (IS(key, ".size"))
            taken.size = gantry_msgpack_take_number(note);
        else if (IS(key, ".actual_access"))
            taken.read_only = IS(gantry_msgpack_take_text(note), "read_only");
        else
            gantry_msgpack_skip(note);
    }
    return taken;
}

static gantry_status add_parameter(object_reader *reader, const argument *given, gantry_kernel_facts *kernel) {
    const char *name = gantry_arena_copy(reader->arena, given->name.data, given->name.length);
    if (!name) return GANTRY_FAIL_MEMORY();
    gantry_type type = IS(given->kind, "global_buffer")            ? GANTRY_TYPE_POINTER
                       : IS(given->kind, "dynamic_shared_pointer") ? GANTRY_TYPE_LOCAL
                                                                   : GANTRY_TYPE_UNKNOWN;
    gantry_parameter_facts parameter = {.name = name,
                                        .size = given->size,
                                        .offset = given->offset,
                                        .type = type,
                                        .read_only = given->read_only ? GANTRY_FACT_YES : GANTRY_FACT_UNKNOWN};
    if (type == GANTRY_TYPE_LOCAL) kernel->takes_local_pointers = true;
    return GANTRY_ARENA_APPEND(reader->arena, kernel->parameters, kernel->parameter_count, parameter);
}

/* Only some compilers ask for the size of scratch where they use it, so its absence proves nothing. */
static gantry_status read_arguments(object_reader *reader, gantry_kernel_facts *kernel, uint64_t *end) {
    gantry_msgpack *note = &reader->note;
    EACH(gantry_msgpack_take_array(note)) {
        argument given = take_argument(note);
        GANTRY_TRY(check_note(reader));
        if (!given.kind.length || given.offset < *end)
            return GANTRY_ELF_DAMAGED(&reader->file, "a kernel's arguments are incomplete or overlap");
        *end = (uint64_t)given.offset + given.size;
        if (IS(given.kind, "hidden_dynamic_lds_size")) kernel->uses_scratch = GANTRY_FACT_YES;
        bool hidden = given.kind.length > strlen("hidden_") && memcmp(given.kind.data, "hidden_", 7) == 0;
        if (!hidden) GANTRY_TRY(add_parameter(reader, &given, kernel));
    }
    return GANTRY_OK;
}

/* Sizes of 0 mean that there is none. */
static void take_required_size(gantry_msgpack *note, uint32_t size[3]) {
    if (gantry_msgpack_take_array(note) != 3) note->failed = true;
    for (int d = 0; d < 3; d++) size[d] = gantry_msgpack_take_number(note);
    if (gantry_volume_32(size) == 0) size[0] = size[1] = size[2] = 0;
}

static uint32_t *number_named(gantry_kernel_facts *kernel, gantry_msgpack_text key) {
    return IS(key, ".kernarg_segment_size")      ? &kernel->argument_bytes
           : IS(key, ".vgpr_count")              ? &kernel->registers
           : IS(key, ".agpr_count")              ? &kernel->accumulation_registers
           : IS(key, ".sgpr_count")              ? &kernel->scalar_registers
           : IS(key, ".wavefront_size")          ? &kernel->sub_group_size
           : IS(key, ".max_flat_workgroup_size") ? &kernel->bound_group_items
                                                 : NULL;
}

static gantry_status find_descriptor(const object_reader *reader, gantry_msgpack_text name, descriptor *found) {
    uint32_t number;
    if (!gantry_name_index_find(&reader->names, name.data, name.length, &number))
        return GANTRY_ELF_DAMAGED(&reader->file, "a kernel has no descriptor");
    const gantry_elf_symbol *symbol = &reader->file.symbols[reader->symbols[number]];
    const gantry_elf_section *section = &reader->file.sections[symbol->section];
    uint64_t offset = symbol->entry.st_value - section->header.sh_addr;
    if (gantry_saturating_add(offset, sizeof *found) > section->size)
        return GANTRY_ELF_DAMAGED(&reader->file, "a kernel's descriptor lies outside its section");
    memcpy(found, section->data + offset, sizeof *found);
    return GANTRY_OK;
}

/* From gfx90a on, data-centre GPUs keep vector and accumulation registers in one file of twice the size. */
static bool has_unified_registers(const gantry_elf_file *file) {
    enum { GFX90A = 0x3f, GFX940 = 0x40, GFX941 = 0x4b, GFX942 = 0x4c, GFX950 = 0x4f, GFX9_4_GENERIC = 0x5f };
    uint32_t processor = file->header.e_flags & 0xff;
    return processor == GFX90A || processor == GFX940 || processor == GFX941 || processor == GFX942 ||
           processor == GFX950 || processor == GFX9_4_GENERIC;
}

/* The descriptor gives registers as blocks after the first. It can claim more than the note says are used, as for a
 * kernel that limits its own occupancy, and the claim is what takes room. */
static void apply_descriptor(const object_reader *reader, const descriptor *found, gantry_kernel_facts *kernel) {
    uint32_t vector_blocks = found->resources & 0x3f, scalar_blocks = found->resources >> 6 & 0xf;
    uint32_t block = kernel->sub_group_size == 32 || has_unified_registers(&reader->file) ? 8 : 4;
    kernel->registers = (uint32_t)gantry_max(kernel->registers, vector_blocks * block + 1);
    kernel->scalar_registers = (uint32_t)gantry_max(kernel->scalar_registers, scalar_blocks * 8 + 1);
    kernel->static_local_bytes = found->static_local_bytes;
    kernel->keeps_to_part = !(found->resources >> 29 & 1);
}

static gantry_status read_kernel(object_reader *reader, gantry_kernel_facts *kernel) {
    gantry_msgpack *note = &reader->note;
    gantry_msgpack_text name = {"", 0}, symbol = {"", 0};
    uint64_t arguments_end = 0;
    bool has_dynamic_stack = false;
    EACH(gantry_msgpack_take_map(note)) {
        gantry_msgpack_text key = gantry_msgpack_take_text(note);
        uint32_t *number = number_named(kernel, key);
        if (number)
            *number = gantry_msgpack_take_number(note);
        else if (IS(key, ".name"))
            name = gantry_msgpack_take_text(note);
        else if (IS(key, ".symbol"))
            symbol = gantry_msgpack_take_text(note);
        else if (IS(key, ".reqd_workgroup_size"))
            take_required_size(note, kernel->required_group_size);
        else if (IS(key, ".uses_dynamic_stack"))
            has_dynamic_stack = gantry_msgpack_take_boolean(note);
        else if (IS(key, ".args"))
            GANTRY_TRY(read_arguments(reader, kernel, &arguments_end));
        else
            gantry_msgpack_skip(note);
    }
    GANTRY_TRY(check_note(reader));
    if (!name.length || (kernel->sub_group_size != 32 && kernel->sub_group_size != 64))
        return GANTRY_ELF_DAMAGED(&reader->file, "a kernel lacks a name, or wavefronts of 32 or 64");
    if (arguments_end > kernel->argument_bytes)
        return GANTRY_ELF_DAMAGED(&reader->file, "a kernel's arguments lie past their end");
    /* A kernel that calls through a pointer, and so has such a stack, asks for scratch that any callee might use. */
    if (has_dynamic_stack) kernel->uses_scratch = GANTRY_FACT_UNKNOWN;
    descriptor found;
    GANTRY_TRY(find_descriptor(reader, symbol, &found));
    apply_descriptor(reader, &found, kernel);
    return gantry_kernel_facts_set_symbol(kernel, reader->arena, name.data, name.length);
}

static gantry_status read_kernels(object_reader *reader) {
    gantry_program_facts *facts = reader->facts;
    gantry_msgpack *note = &reader->note;
    EACH(gantry_msgpack_take_array(note)) {
        gantry_kernel_facts kernel = {0};
        GANTRY_TRY(read_kernel(reader, &kernel));
        GANTRY_TRY(GANTRY_ARENA_APPEND(reader->arena, facts->kernels, facts->kernel_count, kernel));
    }
    return GANTRY_OK;
}

static gantry_status read_target(object_reader *reader) {
    gantry_msgpack_text text = gantry_msgpack_take_text(&reader->note);
    const char *whole = gantry_arena_copy(reader->arena, text.data, text.length);
    if (!whole) return GANTRY_FAIL_MEMORY();
    reader->facts->target = strstr(whole, "gfx");
    return GANTRY_OK;
}

static gantry_status read_metadata(object_reader *reader, const char *data, size_t size) {
    gantry_msgpack *note = &reader->note;
    *note = (gantry_msgpack){.next = data, .left = size};
    EACH(gantry_msgpack_take_map(note)) {
        gantry_msgpack_text key = gantry_msgpack_take_text(note);
        if (IS(key, "amdhsa.kernels"))
            GANTRY_TRY(read_kernels(reader));
        else if (IS(key, "amdhsa.target"))
            GANTRY_TRY(read_target(reader));
        else
            gantry_msgpack_skip(note);
    }
    return check_note(reader);
}

/* A file that was linked from several has a note from each. */
static gantry_status read_notes(object_reader *reader, const gantry_elf_section *section) {
    static const char owner[] = "AMDGPU";
    Elf64_Nhdr header;
    for (uint64_t offset = 0; offset + sizeof header <= section->size;) {
        memcpy(&header, section->data + offset, sizeof header);
        const char *name = section->data + offset + sizeof header;
        offset += sizeof header + gantry_round_up(header.n_namesz, 4);
        if (offset + header.n_descsz > section->size) return GANTRY_ELF_DAMAGED(&reader->file, "a note is cut short");
        if (header.n_type == NOTE_METADATA && header.n_namesz == sizeof owner && memcmp(name, owner, sizeof owner) == 0)
            GANTRY_TRY(read_metadata(reader, section->data + offset, header.n_descsz));
        offset += gantry_round_up(header.n_descsz, 4);
    }
    return GANTRY_OK;
}

/* A damaged file can name the same bytes over and over, and must not cost more for it. */
static gantry_status spend(const object_reader *reader, size_t bytes, size_t *spent) {
    *spent += bytes;
    return *spent > reader->file.source->size ? GANTRY_ELF_DAMAGED(&reader->file, "its parts overlap") : GANTRY_OK;
}

static gantry_status index_symbols(object_reader *reader) {
    const gantry_elf_file *file = &reader->file;
    reader->symbols = gantry_arena_allocate(&reader->temporary, file->symbol_count, sizeof *reader->symbols);
    if (!reader->symbols) return GANTRY_FAIL_MEMORY();
    size_t spent = 0;
    for (uint32_t i = 0, number; i < file->symbol_count; i++) {
        const gantry_elf_symbol *symbol = &file->symbols[i];
        if (ELF64_ST_TYPE(symbol->entry.st_info) != STT_OBJECT || !symbol->section) continue;
        size_t length = strlen(symbol->name);
        GANTRY_TRY(spend(reader, length, &spent));
        GANTRY_TRY(gantry_name_index_add(&reader->names, &reader->temporary, symbol->name, length, &number));
        reader->symbols[number] = i;
    }
    return GANTRY_OK;
}

static gantry_status check_header(const gantry_elf_file *file) {
    const Elf64_Ehdr *header = &file->header;
    if (header->e_machine != EM_AMDGPU || header->e_ident[EI_OSABI] != OS_ABI_HSA)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is an ELF file, but not a code object for AMD's HSA runtime",
                           file->source->path);
    int version = header->e_ident[EI_ABIVERSION] + VERSION_OF_ABI_0;
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return GANTRY_FAIL(UNSUPPORTED, "%s is a code object of version %d, and Gantry reads %d to %d",
                           file->source->path, version, OLDEST_VERSION, NEWEST_VERSION);
    return GANTRY_OK;
}

/* The note of version 3 has no target, but the header numbers its processor. */
static const char *processor_of(const gantry_elf_file *file) {
    enum { FIRST = 0x2a };
    static const char *const names[] = {"gfx803",  "gfx810",  "gfx900",  "gfx902",  "gfx904",  "gfx906",
                                        "gfx908",  "gfx909",  "gfx90c",  "gfx1010", "gfx1011", "gfx1012",
                                        "gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx602",  "gfx705",
                                        "gfx805",  "gfx1035", "gfx1034", "gfx90a"};
    uint32_t index = (file->header.e_flags & 0xff) - FIRST;
    return index < GANTRY_COUNT_OF(names) ? names[index] : NULL;
}

/* The runtime finds no local symbol. */
static bool is_variable(void *unused, const gantry_elf_symbol *symbol, const gantry_elf_section *section,
                        gantry_variable_facts *variable) {
    (void)unused;
    variable->is_constant = !(section->header.sh_flags & SHF_WRITE);
    return ELF64_ST_TYPE(symbol->entry.st_info) == STT_OBJECT && ELF64_ST_BIND(symbol->entry.st_info) != STB_LOCAL;
}

static gantry_status read_object(object_reader *reader, const gantry_source *source) {
    const gantry_elf_file *file = &reader->file;
    GANTRY_TRY(gantry_elf_open(source, &reader->temporary, &reader->file));
    GANTRY_TRY(check_header(file));
    GANTRY_TRY(index_symbols(reader));
    reader->facts->target = processor_of(file);
    size_t spent = 0;
    for (uint32_t i = 0; i < file->section_count; i++) {
        if (file->sections[i].header.sh_type != SHT_NOTE) continue;
        GANTRY_TRY(spend(reader, file->sections[i].size, &spent));
        GANTRY_TRY(read_notes(reader, &file->sections[i]));
    }
    if (!reader->note.next) return GANTRY_ELF_DAMAGED(file, "it has no metadata");
    GANTRY_TRY(gantry_program_facts_add_elf_variables(reader->facts, reader->arena, file, is_variable, NULL));
    return gantry_markers_apply_elf(file, &reader->temporary, reader->facts);
}

gantry_status gantry_code_object_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    *facts = (gantry_program_facts){0};
    object_reader reader = {.arena = arena, .facts = facts};
    gantry_status status = read_object(&reader, source);
    gantry_arena_free(&reader.temporary);
    return status;
}
