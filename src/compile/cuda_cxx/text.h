/* What the compilers of CUDA's dialect of C++ share beside their preludes. basics.cuh describes those. */
#ifndef GANTRY_COMPILE_CUDA_CXX_TEXT_H
#define GANTRY_COMPILE_CUDA_CXX_TEXT_H

extern const char gantry_embedded_cuda_cxx_entry[];
#define GANTRY_CUDA_CXX_EPILOGUE "} /* namespace gantry_user */\n"

/* The headers that c_library.cuh stands in for. */
#define GANTRY_CUDA_CXX_HEADERS                                                                                \
    "assert.h", "cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint", "cstdio", "cstdlib", "float.h", \
        "limits.h", "math.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h"

#endif
