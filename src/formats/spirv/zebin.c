/* The reader of Intel's native modules. Their own description lists only the parts of a struct that the code reads, so
 * the facts come from the SPIR-V that the compiler leaves beside the code. */
#include "formats/native.h"

#include "formats/elf/file.h"
#include "model/format.h"

static const uint32_t section_type_spirv = 0xff000009;

static gantry_status read_zebin(const gantry_source *source, gantry_arena *temporary, gantry_arena *arena,
                                gantry_program_facts *facts) {
    gantry_elf_file file;
    GANTRY_TRY(gantry_elf_open(source, temporary, &file));
    if (file.header.e_machine != gantry_formats[GANTRY_FORMAT_ZEBIN].elf_machine)
        return GANTRY_FAIL(INVALID_PROGRAM, "%s is an ELF file for machine %u, not a zebin", source->path,
                           file.header.e_machine);
    for (uint32_t i = 0; i < file.section_count; i++) {
        const gantry_elf_section *section = &file.sections[i];
        gantry_source spirv = {.path = source->path, .data = section->data, .size = section->size};
        if (section->header.sh_type == section_type_spirv) return gantry_spirv_read(&spirv, arena, facts);
    }
    return GANTRY_FAIL(UNSUPPORTED,
                       "%s holds no SPIR-V, so its kernels' parameters can't be known; build it without -exclude_ir",
                       source->path);
}

gantry_status gantry_zebin_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    gantry_arena temporary = {0};
    gantry_status status = read_zebin(source, &temporary, arena, facts);
    gantry_arena_free(&temporary);
    return status;
}
