#include "language/text/built_in.h"

#include "base/numbers.h"
#include "language/text/macros.h"

static const char *const headers[] = {
    GANTRY_KERNEL_HEADER, "assert.h", "float.h",  "inttypes.h", "limits.h", "math.h",   "stdalign.h",
    "stdbool.h",          "stddef.h", "stdint.h", "stdio.h",    "stdlib.h", "string.h", "tgmath.h"};

/* None needs its header. */
static const char *const definitions[] = {
    "__GANTRY__ 1", "NULL 0",

    /* <stdint.h> */
    "INT8_MIN (-127-1)", "INT8_MAX 127", "UINT8_MAX 255", "INT8_C(n) n", "UINT8_C(n) n", "INT16_MIN (-32767-1)",
    "INT16_MAX 32767", "UINT16_MAX 65535", "INT16_C(n) n", "UINT16_C(n) n", "INT32_MIN (-2147483647-1)",
    "INT32_MAX 2147483647", "UINT32_MAX 4294967295U", "INT32_C(n) n", "UINT32_C(n) n##U",
    "INT64_MIN (-9223372036854775807L-1)", "INT64_MAX 9223372036854775807L", "UINT64_MAX 18446744073709551615UL",
    "INT64_C(n) n##L", "UINT64_C(n) n##UL", "INTPTR_MIN (-9223372036854775807L-1)", "INTPTR_MAX 9223372036854775807L",
    "UINTPTR_MAX 18446744073709551615UL", "INTMAX_MIN (-9223372036854775807L-1)", "INTMAX_MAX 9223372036854775807L",
    "UINTMAX_MAX 18446744073709551615UL", "INTMAX_C(n) n##L", "UINTMAX_C(n) n##UL",
    "PTRDIFF_MIN (-9223372036854775807L-1)", "PTRDIFF_MAX 9223372036854775807L", "SIZE_MAX 18446744073709551615UL",

    /* <inttypes.h> */
    "PRId32 \"d\"", "PRIi32 \"i\"", "PRIu32 \"u\"", "PRIx32 \"x\"", "PRIX32 \"X\"", "PRId64 \"ld\"", "PRIi64 \"li\"",
    "PRIu64 \"lu\"", "PRIx64 \"lx\"", "PRIX64 \"lX\"",

    /* <limits.h>; OpenCL C has no long long, so those limits are spelled as longs */
    "CHAR_BIT 8", "CHAR_MIN (-127-1)", "CHAR_MAX 127", "SCHAR_MIN (-127-1)", "SCHAR_MAX 127", "UCHAR_MAX 255",
    "SHRT_MIN (-32767-1)", "SHRT_MAX 32767", "USHRT_MAX 65535", "INT_MIN (-2147483647-1)", "INT_MAX 2147483647",
    "UINT_MAX 4294967295U", "LONG_MIN (-9223372036854775807L-1)", "LONG_MAX 9223372036854775807L",
    "ULONG_MAX 18446744073709551615UL", "LLONG_MIN (-9223372036854775807L-1)", "LLONG_MAX 9223372036854775807L",
    "ULLONG_MAX 18446744073709551615UL",

    /* <float.h>, in decimal because C++ had no hexadecimal floats before C++17 */
    "FLT_RADIX 2", "FLT_MANT_DIG 24", "FLT_DIG 6", "FLT_DECIMAL_DIG 9", "FLT_MIN_EXP (-125)", "FLT_MAX_EXP 128",
    "FLT_MIN_10_EXP (-37)", "FLT_MAX_10_EXP 38", "FLT_MAX 3.4028234663852886e+38F", "FLT_MIN 1.1754943508222875e-38F",
    "FLT_TRUE_MIN 1.4012984643248171e-45F", "FLT_EPSILON 1.1920928955078125e-7F", "DBL_MANT_DIG 53", "DBL_DIG 15",
    "DBL_DECIMAL_DIG 17", "DBL_MIN_EXP (-1021)", "DBL_MAX_EXP 1024", "DBL_MIN_10_EXP (-307)", "DBL_MAX_10_EXP 308",
    "DBL_MAX 1.7976931348623157e+308", "DBL_MIN 2.2250738585072014e-308", "DBL_TRUE_MIN 4.9406564584124654e-324",
    "DBL_EPSILON 2.2204460492503131e-16",

    /* <math.h> */
    "M_E 2.71828182845904523536", "M_LOG2E 1.44269504088896340736", "M_LOG10E 0.43429448190325182765",
    "M_LN2 0.69314718055994530942", "M_LN10 2.30258509299404568402", "M_PI 3.14159265358979323846",
    "M_PI_2 1.57079632679489661923", "M_PI_4 0.78539816339744830962", "M_1_PI 0.31830988618379067154",
    "M_2_PI 0.63661977236758134308", "M_2_SQRTPI 1.12837916709551257390", "M_SQRT2 1.41421356237309504880",
    "M_SQRT1_2 0.70710678118654752440", "FP_NAN 0", "FP_INFINITE 1", "FP_ZERO 2", "FP_SUBNORMAL 3", "FP_NORMAL 4",
    "FP_ILOGB0 (-2147483647-1)", "FP_ILOGBNAN (-2147483647-1)"};

static const struct {
    gantry_macro_kind kind;
    const char *names[12];
} special_macros[] = {
    {GANTRY_MACRO_LINE, {"__LINE__"}},
    {GANTRY_MACRO_FILE, {"__FILE__"}},
    {GANTRY_MACRO_COUNTER, {"__COUNTER__"}},
    {GANTRY_MACRO_DEVICE, {"INFINITY", "NAN", "HUGE_VAL", "HUGE_VALF", "bool", "true", "false", "offsetof"}},
    {GANTRY_MACRO_RESERVED,
     {"GANTRY_KERNEL_H", "GANTRY_KERNEL", "GANTRY_FUNCTION", "GANTRY_CONSTANT", "GANTRY_GLOBAL", "GANTRY_LOCAL",
      "GANTRY_REQUIRED_GROUP_SIZE", "GANTRY_REQUIRED_SUB_GROUP_SIZE", "GANTRY_MAX_GROUP_ITEMS", "__has_include"}},
};

bool gantry_built_in_define_macros(gantry_reader *reader) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(definitions); i++) {
        gantry_word *word = gantry_reader_intern(reader, definitions[i], strcspn(definitions[i], " ("));
        if (!word) return false;
        word->built_in = definitions[i];
    }
    for (size_t i = 0; i < GANTRY_COUNT_OF(special_macros); i++) {
        gantry_macro *macro = gantry_reader_allocate(reader, 1, sizeof *macro);
        if (!macro) return false;
        macro->kind = special_macros[i].kind;
        for (const char *const *name = special_macros[i].names; *name; name++) {
            gantry_word *word = gantry_reader_intern(reader, *name, strlen(*name));
            if (!word) return false;
            word->macro = macro;
        }
    }
    return true;
}

bool gantry_built_in_has_header(const char *name) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(headers); i++)
        if (strcmp(name, headers[i]) == 0) return true;
    return false;
}
