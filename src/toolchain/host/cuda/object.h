/* Reading the object file that CUDA source compiles to. Each function and variable has a section of its own, so the
 * relocations show all that a kernel can reach. */
#ifndef GANTRY_TOOLCHAIN_HOST_CUDA_OBJECT_H
#define GANTRY_TOOLCHAIN_HOST_CUDA_OBJECT_H

#include <string.h>

#include "formats/elf/file.h"
#include "toolchain/host/cuda/declarators.h"

/* Where the link puts every extern __shared__ array, and the pointer to the template's instance that was asked for. */
#define GANTRY_CPU_CUDA_SCRATCH "gantry_cuda_scratch_"
#define GANTRY_CPU_CUDA_INSTANCE "gantry_cuda_instance_"

/* Points into the source, and into the arena that it was read with. */
typedef struct gantry_cpu_cuda_object {
    gantry_elf_file file;
    gantry_program_facts facts; /* these point only into the arena */
    const char *instance;       /* the symbol of the kernel that was asked for, or NULL */
} gantry_cpu_cuda_object;

gantry_status gantry_cpu_cuda_object_read(const gantry_source *source, const gantry_cpu_cuda_names *variables,
                                          gantry_arena *arena, gantry_cpu_cuda_object *object);

static inline bool gantry_cpu_cuda_is_extern_shared(const gantry_elf_symbol *symbol) {
    return ELF64_ST_TYPE(symbol->entry.st_info) == STT_TLS && !symbol->section;
}

/* The compiler's mark of whether a __shared__ variable's constructor has run, which is thread-local too. */
static inline bool gantry_cpu_cuda_is_guard(const gantry_elf_symbol *symbol) {
    return strncmp(symbol->name, "_ZGV", strlen("_ZGV")) == 0 || strcmp(symbol->name, "__tls_guard") == 0;
}

#endif
