/* A variant of a native kernel that runs any grid, at any offset. Its groups are folded as a portable kernel's are, and
 * its reads of the block index and the grid size, in callees too, give those of the launch. */
#ifndef GANTRY_PTX_VARIANT_H
#define GANTRY_PTX_VARIANT_H

#include "base/buffer.h"
#include "model/entry.h"
#include "ptx/sharing.h"

/* The variant's hidden last argument. */
typedef struct gantry_variant_grid {
    uint64_t inverse[2]; /* of the first two counts, with which it divides by multiplying */
    uint32_t count[3];
    uint32_t first[3];  /* the place of this pass's first group */
    uint32_t offset[3]; /* in groups */
} gantry_variant_grid;

gantry_variant_grid gantry_variant_grid_of(const gantry_plan *shape, const uint64_t offset[3], uint64_t first_group);

/* `ptx` has been read, and shows that the kernel's grid can move. The module's other kernels are left empty. The
 * variant is a module of its own, and `find` gives it the original's variables, constant ones too. */
gantry_status gantry_ptx_variant_make(const gantry_source *ptx, const char *symbol, gantry_variable_finder *find,
                                      void *finder, gantry_buffer *text);

#endif
