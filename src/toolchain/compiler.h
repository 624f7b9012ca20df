/* What a back end's compiler offers. It needs no device, so kernels can be inspected on a machine that has none. */
#ifndef GANTRY_TOOLCHAIN_COMPILER_H
#define GANTRY_TOOLCHAIN_COMPILER_H

#include "base/buffer.h"
#include "base/snapshot.h"
#include "language/dialect.h"
#include "model/facts.h"

typedef struct gantry_compile_request {
    /* For GANTRY_FORMAT_PORTABLE, a whole translation unit that has no defines and includes none of the user's files */
    const gantry_source *source;
    gantry_format format;
    const char *architecture;   /* the device's, or NULL for the compiler's choice */
    void *device;               /* the back end's own, or NULL; for a compiler that lives in the driver */
    uint32_t flags;             /* GANTRY_PROGRAM_* */
    const char *const *options; /* the user's own; NULL-terminated, never NULL */
    const char *instance;       /* a C++ kernel to instantiate, such as "scale<float>", or NULL */
    gantry_check check;         /* the device's, or 0 while checks are off */
    gantry_snapshot *files;     /* the program's headers, or NULL to read them afresh */
    const char *headers;        /* set for the compiler: the copies that `source` includes; see header_copies.h */
} gantry_compile_request;

typedef enum gantry_compiled_part {
    GANTRY_PART_BINARY,   /* what the back end loads */
    GANTRY_PART_ASSEMBLY, /* what facts are read from, where that isn't the binary: PTX or SPIR-V */
    GANTRY_PART_SYMBOL,   /* the mangled name of the request's instance */
    GANTRY_PART_LOG,
    GANTRY_PART_DEPENDENCIES, /* the files that the compiler read, if it tells; see dependencies.h */
    GANTRY_PART_SIGNATURES,   /* the types of kernels' parameters, for signatures.h */
    GANTRY_PART_COUNT
} gantry_compiled_part;

typedef struct gantry_compiled {
    gantry_buffer parts[GANTRY_PART_COUNT];
    bool from_cache;
    bool has_unknown_headers; /* it may have included files that the request's snapshot lacks */
} gantry_compiled;

typedef struct gantry_compiler {
    /* Appends all that decides the output and isn't in the request: the compiler's version, and what "this machine"
     * means to it. It runs on every load, so it must be quick. Fails with "compiler_not_found". */
    gantry_status (*identify)(const gantry_compile_request *request, gantry_buffer *identity);

    /* Fails with "invalid_program" and the log as its message. The caller frees `compiled` either way. */
    gantry_status (*compile)(const gantry_compile_request *request, gantry_compiled *compiled);

    /* Whether Gantry supplies this header, in place of any in the user's include folders. May be NULL. */
    bool (*has_stand_in)(const char *name);
    bool searches_cpath; /* and the other folders that GCC takes from the environment */

    /* Reads the facts of native source from what `compile` gave, where no format's reader could. Else NULL. */
    gantry_status (*read_facts)(const gantry_compiled *compiled, gantry_arena *arena, gantry_program_facts *facts);

    const gantry_dialect *dialect; /* in which it takes portable kernels */
} gantry_compiler;

#endif
