/* OpenCL C for any back end whose compiler takes it: the text of portable kernels, and the options for both those and
 * native source.
 *
 * A portable kernel's entry points (model/entry.h) take, in this order:
 *
 *     the gantry_launch_header, by value; its `grid_state` isn't read
 *     the module's storage (model/storage.h), as a global pointer, if the kernel has GANTRY_USES_STORAGE
 *     the scratch, as a local pointer, if the kernel has GANTRY_USES_SCRATCH; give it a byte where a launch has none
 *     the grid state, as a global pointer, if it has GANTRY_USES_GRID_BARRIER or GANTRY_USES_ORDERED_SUM
 *     the user's arguments: each pointer as a global pointer, and anything else by value, with the host's size
 *
 * Reductions work in static local memory, which the driver reports. */
#ifndef GANTRY_TOOLCHAIN_OPENCL_C_OPENCL_C_H
#define GANTRY_TOOLCHAIN_OPENCL_C_OPENCL_C_H

#include "toolchain/compiler.h"

/* With neither vendor's extensions, the device's gantry_limits.sub_group_size must be 1. The compiler's own macros say
 * whether there are doubles and 64-bit atomics. */
typedef struct gantry_opencl_c_dialect {
    uint32_t max_group_items;    /* the device's */
    uint32_t max_argument_bytes; /* the device's, if its compiler enforces that; else 0 */
    uint32_t ptx;                /* NVIDIA's inline PTX, for sub-groups of 32: 90 for sm_90; else 0 */
    uint32_t version;            /* of OpenCL C, 2 or 3, for a device that has a fence for all groups only so; else 0 */
    bool on_cpu;                 /* any fence serves all groups */
    bool intel;                  /* OpenCL C 2.0 with Intel's sub-groups; group kernels require the device's size */
    bool rounds_division;        /* the device offers correctly rounded division and square roots */
} gantry_opencl_c_dialect;

/* Appends the text to compile for a request of GANTRY_FORMAT_PORTABLE or GANTRY_FORMAT_OPENCL: the dialect's macros,
 * the request's defines, and its source, under its own name and lines. Fails with "invalid_program" if it isn't text.
 */
gantry_status gantry_opencl_c_write_text(const gantry_opencl_c_dialect *dialect, const gantry_compile_request *request,
                                         gantry_buffer *text);

/* Appends its options, each followed by a space: the language, the request's flags, its include folders, its own. */
gantry_status gantry_opencl_c_write_options(const gantry_opencl_c_dialect *dialect,
                                            const gantry_compile_request *request, gantry_buffer *options);

/* The two functions of a compiler that gives SPIR-V. */
gantry_status gantry_spirv_identify(const gantry_compile_request *request, gantry_buffer *identity);
gantry_status gantry_spirv_compile(const gantry_opencl_c_dialect *dialect, const gantry_compile_request *request,
                                   gantry_artifact *artifact);

/* Appends the options with which a driver finishes an artifact. Those of maths and of registers take effect only then.
 */
gantry_status gantry_spirv_write_options(const gantry_artifact *artifact, bool rounds_division, gantry_buffer *options);

/* The places of an entry point's arguments. The header is at 0, so 0 means that there is no such argument. */
typedef struct gantry_opencl_c_places {
    uint32_t storage, scratch, grid_state, first_user;
} gantry_opencl_c_places;

static inline gantry_opencl_c_places gantry_opencl_c_find_places(const gantry_kernel_facts *facts) {
    gantry_opencl_c_places places = {.first_user = 1};
    if (facts->uses & GANTRY_USES_STORAGE) places.storage = places.first_user++;
    if (facts->uses & GANTRY_USES_SCRATCH) places.scratch = places.first_user++;
    if (facts->uses & (GANTRY_USES_GRID_BARRIER | GANTRY_USES_ORDERED_SUM)) places.grid_state = places.first_user++;
    return places;
}

#endif
