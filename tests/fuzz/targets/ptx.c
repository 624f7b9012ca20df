#include "fuzz/harness.h"
#include "ptx/facts.h"
#include "ptx/traits.h"

/* The traits are read a second time as a portable program's, whose entry points are found differently. */
gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    GANTRY_TRY(gantry_ptx_read(source, arena, facts));
    gantry_kernel_facts kernels[] = {{.symbol = "add", .kind = GANTRY_KERNEL_RANGE},
                                     {.symbol = "reverse", .kind = GANTRY_KERNEL_GROUP}};
    return gantry_ptx_traits_read(source, &(gantry_program_facts){.kernels = kernels, .kernel_count = 2});
}
