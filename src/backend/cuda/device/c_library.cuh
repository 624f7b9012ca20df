/* What CUDA source gets for the C library's headers. NVRTC has the functions built in, and lacks only these. The types
 * are spelled as NVIDIA's own headers spell them under NVRTC, which declare some again. */
#ifndef GANTRY_C_LIBRARY_
#define GANTRY_C_LIBRARY_

#define GANTRY_FIXED_WIDTH_TYPES_        \
    typedef signed char int8_t;          \
    typedef short int16_t;               \
    typedef int int32_t;                 \
    typedef long long int64_t;           \
    typedef unsigned char uint8_t;       \
    typedef unsigned short uint16_t;     \
    typedef unsigned uint32_t;           \
    typedef unsigned long long uint64_t; \
    typedef long long intptr_t;          \
    typedef unsigned long long uintptr_t;
GANTRY_FIXED_WIDTH_TYPES_
namespace std {
GANTRY_FIXED_WIDTH_TYPES_
}

#ifndef INT32_MAX
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#endif

#ifndef INT_MAX
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-SHRT_MAX - 1)
#define SHRT_MAX 0x7FFF
#define USHRT_MAX 0xFFFF
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7FFFFFFF
#define UINT_MAX 0xFFFFFFFF
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 0x7FFFFFFFFFFFFFFFLL
#define ULLONG_MAX 0xFFFFFFFFFFFFFFFFULL
#endif

#ifndef FLT_MAX
#define FLT_MAX 3.40282346638528859812e+38F
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_EPSILON 1.1920928955078125e-7F
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_EPSILON 2.22044604925031308085e-16
#endif

#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif

#ifndef M_PI
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880
#define M_LN2 0.69314718055994530942
#endif

#endif
