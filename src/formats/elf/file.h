/* 64-bit little-endian ELF files in memory, at any alignment. Opening checks the tables and where each section lies;
 * after that, no index or offset from the file can lead outside it. */
#ifndef GANTRY_FORMATS_ELF_FILE_H
#define GANTRY_FORMATS_ELF_FILE_H

#include <elf.h>

#include "model/facts.h"

typedef struct gantry_elf_section {
    Elf64_Shdr header;
    const char *name;
    const char *data; /* `size` bytes of the file */
    size_t size;      /* 0 for a section that takes no room in the file, whatever its header says */
} gantry_elf_section;

typedef struct gantry_elf_symbol {
    Elf64_Sym entry;
    const char *name;
    uint32_t section; /* an index into `sections`; 0 for a symbol that is in none */
} gantry_elf_symbol;

/* Points into the source, and into the arena that it was opened with. */
typedef struct gantry_elf_file {
    const gantry_source *source;
    Elf64_Ehdr header;
    gantry_elf_section *sections;
    gantry_elf_symbol *symbols;
    uint32_t section_count, symbol_count;
} gantry_elf_file;

/* Fails with "invalid_program" and the cause. Sections may overlap, and names may share their bytes. */
gantry_status gantry_elf_open(const gantry_source *source, gantry_arena *arena, gantry_elf_file *file);

/* Fails with "<path> is damaged: <cause>". */
#define GANTRY_ELF_DAMAGED(file, cause) GANTRY_FAIL(INVALID_PROGRAM, "%s is damaged: %s", (file)->source->path, cause)

#endif
