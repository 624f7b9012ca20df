/* Asking a compiler of CUDA or HIP source for the types of functions' parameters. Text that is added to the source
 * makes it spell them in the symbol of an unused function; device/probes.cuh shows how. */
#ifndef GANTRY_TOOLCHAIN_TYPES_PROBES_H
#define GANTRY_TOOLCHAIN_TYPES_PROBES_H

#include "base/name_index.h"
#include "toolchain/compiler.h"

typedef struct gantry_type_probes {
    bool only_asks; /* no kernel's code is wanted */
    gantry_arena arena;
    gantry_name_index names;
    struct gantry_type_probe {
        const char *name;
        const char *codes; /* "CODE CODE ", or NULL if the name is not that of just one function */
    } * all;               /* by the number of the name */
} gantry_type_probes;

/* Compiles the request's source with a probe for each line of `names`, and reads the answers. */
gantry_status gantry_type_probes_compile(gantry_type_probes *probes, const gantry_buffer *names,
                                         gantry_compile_function *compile, const gantry_compile_request *request,
                                         gantry_artifact *artifact);

/* Whether a failed compile's log speaks of the added text. */
bool gantry_type_probes_are_blamed(const gantry_artifact *artifact);

/* The codes for a name, or NULL. Each name gives them once. */
const char *gantry_type_probes_claim(gantry_type_probes *probes, const char *name);

/* Renames the probes as extern "C" would. Those that then share a name lose their codes. */
gantry_status gantry_type_probes_drop_namespaces(gantry_type_probes *probes);

void gantry_type_probes_free(gantry_type_probes *probes);

#endif
