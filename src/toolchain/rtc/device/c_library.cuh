/* What native source gets for the C library's headers. NVRTC and hiprtc have the functions built in, and lack only
 * these. Types and limits are spelled as the vendors' own headers spell them, since those declare some again. */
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
    typedef int32_t int_least32_t;       \
    typedef int64_t int_least64_t;       \
    typedef uint32_t uint_least32_t;     \
    typedef uint64_t uint_least64_t;     \
    typedef long long intptr_t;          \
    typedef unsigned long long uintptr_t;
GANTRY_FIXED_WIDTH_TYPES_

/* clang-format off */
namespace std {
GANTRY_FIXED_WIDTH_TYPES_
using ::size_t;
using ::ptrdiff_t;
#define GANTRY_USING_(shape, name) using ::name;
GANTRY_MATHS_(GANTRY_USING_)
using ::abs; using ::isfinite; using ::isinf; using ::isnan; using ::signbit;
}
/* clang-format on */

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
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT32_C(X) ((::int_least32_t)(X))
#define INT64_C(X) ((::int_least64_t)(X))
#define UINT32_C(X) ((::uint_least32_t)(X))
#define UINT64_C(X) ((::uint_least64_t)(X))
#endif

#ifndef INT_MAX
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-SHRT_MAX - 1)
#define SHRT_MAX 0x7fff
#define USHRT_MAX 0xffff
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffff
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX LLONG_MAX
#define ULONG_MAX ULLONG_MAX
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 0x7fffffffffffffffLL
#define ULLONG_MAX 0xffffffffffffffffUL
#endif

#ifndef FLT_MAX
#define FLT_MAX 3.40282346638528859812e+38F
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_EPSILON 1.1920928955078125e-7F
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_EPSILON 2.22044604925031308085e-16
#endif

#ifndef M_PI
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#endif

#endif
