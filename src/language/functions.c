#include "language/functions.h"

#include <string.h>

#include "base/numbers.h"
#include "model/facts.h"

#define GANTRY_OMITS_DECLARATIONS_
#include <gantry/kernel.h>

#define PREFIX "gantry_"

/* The table's last column. */
enum {
    NOTHING = 0,
    SCRATCH = GANTRY_USES_SCRATCH,
    SUB_GROUP = GANTRY_USES_SUB_GROUP,
    OWN_BARRIER = GANTRY_USES_OWN_BARRIER | GANTRY_USES_GROUP_BARRIER,
    GROUP_REDUCTION = GANTRY_USES_GROUP_REDUCTION | GANTRY_USES_GROUP_BARRIER,
    GRID_BARRIER = GANTRY_USES_GRID_BARRIER | GANTRY_USES_GROUP_BARRIER,
    GRID_REDUCTION = GANTRY_USES_GRID_REDUCTION | GRID_BARRIER | GROUP_REDUCTION,
    RANGE_REDUCTION = GANTRY_USES_RANGE_REDUCTION,
    ATOMICS = GANTRY_USES_ATOMICS
};

/* clang-format off */
#define OWN(types, result, name, parameters, needs) {&name[sizeof PREFIX - 1], result, parameters, GANTRY_FOR_##types, needs, false},
#define ONE(result, name, parameters, needs) OWN(ONE, #result, #name, #parameters, needs)
#define EACH(result, name, parameters, needs) OWN(EACH, #result, #name, #parameters, needs)
#define INTEGER(result, name, parameters, needs) OWN(INTEGERS, #result, #name, #parameters, needs)
#define REAL(result, name, parameters, needs) OWN(REALS, #result, #name, #parameters, needs)
static const gantry_function_row own_rows[] = {GANTRY_FUNCTIONS_(ONE, EACH, INTEGER, REAL, , T)};

#define NATIVE(name, parameters) {#name, "T", #parameters, GANTRY_FOR_REALS, NOTHING, true}
#define OF_ONE(name) NATIVE(name, (T x))
#define OF_TWO(name) NATIVE(name, (T x, T y))
#define DEFINED(types, result, name, parameters) {#name, #result, #parameters, GANTRY_FOR_##types, NOTHING, false}
#define TEST(name, parameters) DEFINED(REALS, int, name, parameters)
static const gantry_function_row c_rows[] = {
    OF_ONE(acos), OF_ONE(acosh), OF_ONE(asin), OF_ONE(asinh), OF_ONE(atan), OF_ONE(atanh), OF_ONE(cbrt), OF_ONE(ceil),
    OF_ONE(cos), OF_ONE(cosh), OF_ONE(erf), OF_ONE(erfc), OF_ONE(exp), OF_ONE(exp2), OF_ONE(expm1), OF_ONE(fabs),
    OF_ONE(floor), OF_ONE(lgamma), OF_ONE(log), OF_ONE(log10), OF_ONE(log1p), OF_ONE(log2), OF_ONE(logb), OF_ONE(rint),
    OF_ONE(round), OF_ONE(sin), OF_ONE(sinh), OF_ONE(sqrt), OF_ONE(tan), OF_ONE(tanh), OF_ONE(tgamma), OF_ONE(trunc),
    OF_TWO(atan2), OF_TWO(copysign), OF_TWO(fdim), OF_TWO(fmod), OF_TWO(hypot), OF_TWO(nextafter), OF_TWO(pow),
    OF_TWO(remainder), NATIVE(fma, (T x, T y, T z)), NATIVE(ldexp, (T x, int exponent)),
    DEFINED(REALS, T, fmin, (T x, T y)), DEFINED(REALS, T, fmax, (T x, T y)),
    DEFINED(REALS, long, lrint, (T x)), DEFINED(REALS, long, lround, (T x)),
    DEFINED(REALS, T, frexp, (T x, int *exponent)), DEFINED(REALS, T, modf, (T x, T *whole)),
    DEFINED(REALS, T, remquo, (T x, T y, int *quotient)), DEFINED(EACH, T, abs, (T x)),
    TEST(ilogb, (T x)), TEST(isnan, (T x)), TEST(isinf, (T x)), TEST(isfinite, (T x)), TEST(isnormal, (T x)),
    TEST(signbit, (T x)), TEST(fpclassify, (T x)), TEST(isgreater, (T x, T y)), TEST(isgreaterequal, (T x, T y)),
    TEST(isless, (T x, T y)), TEST(islessequal, (T x, T y)), TEST(islessgreater, (T x, T y)),
    TEST(isunordered, (T x, T y)),
    DEFINED(ONE, void *, memcpy, (void *to, const void *from, size_t bytes)),
    DEFINED(ONE, void *, memmove, (void *to, const void *from, size_t bytes)),
    DEFINED(ONE, int, memcmp, (const void *a, const void *b, size_t bytes)),
    DEFINED(ONE, void *, memset, (void *to, int byte, size_t bytes)),
    /* These have only a compiler's names. */
    DEFINED(INTEGERS, int, find_first, (T x)), DEFINED(INTEGERS, T, swap_bytes, (T x))};

#define BITS(name, stem) \
    {"__builtin_" name, stem, "uint32_t"}, {"__builtin_" name "l", stem, "uint64_t"}, {"__builtin_" name "ll", stem, "uint64_t"}
static const struct alias {
    const char *name, *stem, *type;
} aliases[] = {
    {"nearbyint", "rint", NULL}, {"scalbn", "ldexp", NULL}, {"llrint", "lrint", NULL}, {"llround", "lround", NULL},
    {"labs", "abs", "int64_t"}, {"llabs", "abs", "int64_t"},
    BITS("popcount", "popcount"), BITS("clz", "clz"), BITS("ctz", "ctz"), BITS("ffs", "find_first"),
    {"__builtin_bswap32", "swap_bytes", "uint32_t"}, {"__builtin_bswap64", "swap_bytes", "uint64_t"}};

static const char *const suggestions[][2] = {
    {"min", "gantry_min"}, {"max", "gantry_max"}, {"clamp", "gantry_clamp"}, {"rsqrt", "gantry_rsqrt"},
    {"sincos", "gantry_sincos"}, {"popc", "gantry_popcount"}, {"popcount", "gantry_popcount"}, {"clz", "gantry_clz"},
    {"umulhi", "gantry_mul_hi"}, {"mul_hi", "gantry_mul_hi"}, {"exp", "gantry_fast_exp"}, {"log", "gantry_fast_log"},
    {"sin", "gantry_fast_sin"}, {"cos", "gantry_fast_cos"}, {"fdivide", "gantry_fast_divide"},
    {"syncthreads", "gantry_group_barrier"}, {"barrier", "gantry_group_barrier"}, {"atomicAdd", "gantry_atomic_add"},
    {"threadIdx", "item.local_id"}, {"blockIdx", "item.group_id"}, {"blockDim", "item.group_size"},
    {"gridDim", "item.group_count"}, {"get_global_id", "item.id"}, {"float_as_uint", "gantry_bit_cast"},
    {"get_local_id", "item.local_id"}, {"get_group_id", "item.group_id"}, {"get_local_size", "item.group_size"},
    {"get_num_groups", "item.group_count"}, {"get_global_size", "item.size"}, {"shared__", "GANTRY_LOCAL"},
    {"local", "GANTRY_LOCAL"}, {"global", "GANTRY_GLOBAL"}, {"float2", "gantry_f32x2"}, {"float4", "gantry_f32x4"},
    {"int2", "gantry_i32x2"}, {"int4", "gantry_i32x4"}, {"uint2", "gantry_u32x2"}, {"uint4", "gantry_u32x4"},
    {"double2", "gantry_f64x2"}, {"half", "gantry_f16"}, {"nv_bfloat16", "gantry_bf16"}, {"uint", "uint32_t"},
    {"ulong", "uint64_t"}, {"ushort", "uint16_t"}, {"uchar", "uint8_t"}};
/* clang-format on */

#define INTEGER_SUFFIX(suffix, T) {#suffix, #T, GANTRY_FOR_INTEGERS},
#define REAL_SUFFIX(suffix, T) {#suffix, #T, GANTRY_FOR_REALS},
static const struct suffix {
    const char *text, *type;
    gantry_function_types kind;
} suffixes[] = {GANTRY_TYPES_(INTEGER_SUFFIX, REAL_SUFFIX)};

const gantry_function_row *gantry_functions_get(size_t index) {
    if (index < GANTRY_COUNT_OF(own_rows)) return &own_rows[index];
    index -= GANTRY_COUNT_OF(own_rows);
    return index < GANTRY_COUNT_OF(c_rows) ? &c_rows[index] : NULL;
}

/* What follows a prefix, or NULL if the text lacks it. */
static const char *after(const char *text, const char *prefix) {
    return text[0] == prefix[0] && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool find_own(const char *name, gantry_function_name *found) {
    for (const gantry_function_row *row = own_rows; row < own_rows + GANTRY_COUNT_OF(own_rows); row++) {
        const char *rest = after(name, row->stem);
        *found = (gantry_function_name){.row = row};
        if (rest && !*rest) return true;
        for (const struct suffix *suffix = suffixes; rest && suffix < suffixes + GANTRY_COUNT_OF(suffixes); suffix++) {
            found->type = suffix->type;
            if (strcmp(rest, suffix->text) == 0 && (row->types == GANTRY_FOR_EACH || row->types == suffix->kind))
                return true;
        }
    }
    return false;
}

/* A function of reals has a twin for floats, whose name ends in f. */
static bool is_c_name(const char *name, const char *plain, gantry_function_name *found) {
    const char *rest = after(name, plain);
    if (!rest || !*rest) return rest != NULL;
    found->type = "float";
    return strcmp(rest, "f") == 0 && found->row->types == GANTRY_FOR_REALS;
}

static bool find_c(const char *name, gantry_function_name *found) {
    const char *plain = after(name, "__builtin_") ? after(name, "__builtin_") : name;
    for (const gantry_function_row *row = c_rows; row < c_rows + GANTRY_COUNT_OF(c_rows); row++) {
        *found = (gantry_function_name){.row = row, .is_c = true};
        if (is_c_name(plain, row->stem, found) && !strchr(row->stem, '_')) return true;
    }
    for (const struct alias *alias = aliases; alias < aliases + GANTRY_COUNT_OF(aliases); alias++) {
        const char *spelled = alias->name[0] == '_' ? name : plain;
        if (!after(spelled, alias->name)) continue;
        size_t index = 0;
        while (strcmp(gantry_functions_get(index)->stem, alias->stem) != 0) index++;
        *found = (gantry_function_name){gantry_functions_get(index), alias->type, true};
        if (is_c_name(spelled, alias->name, found)) return true;
    }
    return false;
}

bool gantry_functions_find(const char *name, gantry_function_name *found) {
    return after(name, PREFIX) ? find_own(after(name, PREFIX), found) : find_c(name, found);
}

const char *gantry_functions_suggest(const char *name) {
    name += strspn(name, "_");
    if (after(name, "native_")) name = after(name, "native_");
    for (size_t i = 0; i < GANTRY_COUNT_OF(suggestions); i++) {
        const char *rest = after(name, suggestions[i][0]);
        if (rest && (!*rest || strcmp(rest, "f") == 0 || strcmp(rest, "ll") == 0)) return suggestions[i][1];
    }
    return NULL;
}

bool gantry_function_takes_group(const gantry_function_row *row) {
    return after(row->parameters, "(gantry_group_item");
}
