#include "formats/elf/file.h"

#include <string.h>

#include "base/numbers.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied from the file as they are");

static bool holds(const gantry_elf_file *file, uint64_t offset, uint64_t count, uint64_t size) {
    return gantry_saturating_add(offset, gantry_saturating_multiply(count, size)) <= file->source->size;
}

static gantry_status read_header(gantry_elf_file *file) {
    Elf64_Ehdr *header = &file->header;
    if (file->source->size < SELFMAG || memcmp(file->source->data, ELFMAG, SELFMAG) != 0)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is not an ELF file", file->source->path);
    if (!holds(file, 0, 1, sizeof *header)) return GANTRY_ELF_DAMAGED(file, "the ELF header is cut short");
    memcpy(header, file->source->data, sizeof *header);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is not a 64-bit little-endian ELF file", file->source->path);
    if (header->e_shoff == 0 || header->e_shentsize != sizeof(Elf64_Shdr))
        return GANTRY_ELF_DAMAGED(file, "it has no valid section table");
    if (!holds(file, header->e_shoff, 1, sizeof(Elf64_Shdr)))
        return GANTRY_ELF_DAMAGED(file, "the section table lies past its end");
    if (header->e_phnum && !holds(file, header->e_phoff, header->e_phnum, header->e_phentsize))
        return GANTRY_ELF_DAMAGED(file, "the segment table lies past its end");
    return GANTRY_OK;
}

/* NULL unless there is such a string. A table that ends with a NUL makes that a constant-time check. */
static const char *find_string(const gantry_elf_file *file, uint32_t table_index, uint32_t offset) {
    if (table_index >= file->section_count) return NULL;
    const gantry_elf_section *table = &file->sections[table_index];
    return offset < table->size && table->data[table->size - 1] == '\0' ? table->data + offset : NULL;
}

/* Vendors have their own types for sections of uninitialised memory, so only the standard ones can be held to lie in
 * the file. Any other that doesn't has no content. */
static gantry_status locate_section(const gantry_elf_file *file, gantry_elf_section *section) {
    const Elf64_Shdr *header = &section->header;
    section->data = file->source->data;
    if (header->sh_type == SHT_NULL || header->sh_type == SHT_NOBITS) return GANTRY_OK;
    if (holds(file, header->sh_offset, 1, header->sh_size)) {
        section->data += header->sh_offset;
        section->size = (size_t)header->sh_size;
        return GANTRY_OK;
    }
    if (header->sh_type >= SHT_LOPROC && header->sh_flags & SHF_WRITE) return GANTRY_OK;
    return GANTRY_ELF_DAMAGED(file, "a section lies past its end");
}

static gantry_status read_sections(gantry_elf_file *file, gantry_arena *arena) {
    /* Numbers too large for the file's header are kept in the first section's. */
    const char *table = file->source->data + file->header.e_shoff;
    Elf64_Shdr first;
    memcpy(&first, table, sizeof first);
    uint64_t count = file->header.e_shnum ? file->header.e_shnum : first.sh_size;
    uint32_t names = file->header.e_shstrndx == SHN_XINDEX ? first.sh_link : file->header.e_shstrndx;
    if (count == 0 || count > UINT32_MAX || !holds(file, file->header.e_shoff, count, sizeof first))
        return GANTRY_ELF_DAMAGED(file, "the section table lies past its end");

    file->sections = gantry_arena_allocate(arena, (size_t)count, sizeof *file->sections);
    if (!file->sections) return GANTRY_FAIL_MEMORY();
    file->section_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        memcpy(&file->sections[i].header, table + i * sizeof first, sizeof first);
        GANTRY_TRY(locate_section(file, &file->sections[i]));
    }
    for (size_t i = 0; i < count; i++) {
        file->sections[i].name = find_string(file, names, file->sections[i].header.sh_name);
        if (!file->sections[i].name) return GANTRY_ELF_DAMAGED(file, "a section's name is outside its table");
    }
    return GANTRY_OK;
}

static const gantry_elf_section *find_section(const gantry_elf_file *file, uint32_t type) {
    for (uint32_t i = 0; i < file->section_count; i++)
        if (file->sections[i].header.sh_type == type) return &file->sections[i];
    return NULL;
}

static gantry_status read_symbols(gantry_elf_file *file, gantry_arena *arena) {
    const gantry_elf_section *table = find_section(file, SHT_SYMTAB);
    const gantry_elf_section *large_indices = find_section(file, SHT_SYMTAB_SHNDX);
    if (!table) table = find_section(file, SHT_DYNSYM); /* all that a stripped file has */
    if (!table) return GANTRY_OK;
    file->symbol_count = gantry_saturate_32(table->size / sizeof(Elf64_Sym));
    file->symbols = gantry_arena_allocate(arena, file->symbol_count, sizeof *file->symbols);
    if (!file->symbols) return GANTRY_FAIL_MEMORY();

    for (size_t i = 0; i < file->symbol_count; i++) {
        gantry_elf_symbol *symbol = &file->symbols[i];
        memcpy(&symbol->entry, table->data + i * sizeof symbol->entry, sizeof symbol->entry);
        symbol->name = find_string(file, table->header.sh_link, symbol->entry.st_name);
        if (!symbol->name) return GANTRY_ELF_DAMAGED(file, "a symbol's name is outside its table");
        if (symbol->entry.st_shndx < SHN_LORESERVE)
            symbol->section = symbol->entry.st_shndx;
        else if (symbol->entry.st_shndx == SHN_XINDEX && large_indices && i < large_indices->size / sizeof(uint32_t))
            memcpy(&symbol->section, large_indices->data + i * sizeof(uint32_t), sizeof(uint32_t));
        if (symbol->section >= file->section_count) return GANTRY_ELF_DAMAGED(file, "a symbol's section doesn't exist");
    }
    return GANTRY_OK;
}

gantry_status gantry_elf_open(const gantry_source *source, gantry_arena *arena, gantry_elf_file *file) {
    *file = (gantry_elf_file){.source = source};
    GANTRY_TRY(read_header(file));
    GANTRY_TRY(read_sections(file, arena));
    return read_symbols(file, arena);
}
