/* Finding and loading NVRTC. Loading it takes many times as long as loading a cached program, so the two are apart. */
#ifndef GANTRY_BACKEND_CUDA_NVRTC_H
#define GANTRY_BACKEND_CUDA_NVRTC_H

#include "backend/cuda/vendor_types.h"
#include "base/error.h"
#include "base/library.h"

typedef struct gantry_nvrtc_functions {
    GANTRY_NVRTC_SYMBOLS(GANTRY_SYMBOL_FIELD)
} gantry_nvrtc_functions;

typedef struct gantry_nvrtc_files {
    char library[4096];
    char headers[4096]; /* the toolkit's include folder, or empty */
} gantry_nvrtc_files;

/* Both settle their answer once for the process, and fail with "compiler_not_found". */
gantry_status gantry_nvrtc_find(const gantry_nvrtc_files **files);
gantry_status gantry_nvrtc_load(const gantry_nvrtc_functions **functions);

#endif
