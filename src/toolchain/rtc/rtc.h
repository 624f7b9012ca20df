/* What the compilers of CUDA's dialect of C++ share beside their preludes. basics.cuh describes those. */
#ifndef GANTRY_TOOLCHAIN_RTC_RTC_H
#define GANTRY_TOOLCHAIN_RTC_RTC_H

/* The headers that c_library.cuh stands in for. */
#define GANTRY_CUDA_CXX_HEADERS                                                                                \
    "assert.h", "cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint", "cstdio", "cstdlib", "float.h", \
        "limits.h", "math.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h"

#endif
