/* From the name of a type in OpenCL C, which is all that a driver tells of a parameter, to its layout. */
#ifndef GANTRY_BACKEND_OPENCL_TYPES_H
#define GANTRY_BACKEND_OPENCL_TYPES_H

#include "backend/opencl/program.h"
#include "base/name_index.h"

typedef struct gantry_opencl_type {
    const char *name;
    bool by_value; /* a kernel takes it so, and its size must be found */
    gantry_type kind;
    uint32_t size, alignment; /* zeros while unknown */
} gantry_opencl_type;

/* A zeroed set is empty. */
typedef struct gantry_opencl_types {
    gantry_arena arena;
    gantry_name_index names;
    gantry_opencl_type *all;
    uint32_t count;
} gantry_opencl_types;

/* Gives the type's place in `all`. A built-in type's layout is known at once. */
gantry_status gantry_opencl_types_add(gantry_opencl_types *types, const char *name, size_t length, bool by_value,
                                      uint32_t *place);

/* Has the compiler measure the types that `source` defines. One that is only pointed to may stay unknown. */
gantry_status gantry_opencl_types_measure(gantry_opencl_types *types, const gantry_opencl_input *source);

#endif
