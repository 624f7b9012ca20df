/* Macros that fill Gantry's structs. <gantry.h> includes this file. In C:
 *
 *     gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(width, height), GANTRY_ARGS(2.0f, x, y),
 *                                               .group_size = {32, 8}, .scratch_bytes = 4096);
 *     gantry_plan plan = GANTRY_INIT(gantry_plan);
 *
 * C++ has no compound literals, so there the same launch reads:
 *
 *     gantry_arg args[] = {GANTRY_ARG(a), GANTRY_ARG(x), GANTRY_ARG(y)};
 *     gantry_launch_desc launch = GANTRY_INIT(gantry_launch_desc);
 *     launch.extent = GANTRY_EXTENT(GANTRY_EXTENT_RANGE, width, height);
 *     launch.args = args, launch.arg_count = 3;
 *
 * Names that end in an underscore are not for use elsewhere. */
#ifndef GANTRY_INITIALIZERS_H
#define GANTRY_INITIALIZERS_H

/* clang-format off */

/* A gantry_extent of one to three sizes, whose number gives its dimensions. */
#define GANTRY_EXTENT(kind, ...) \
    GANTRY_EXTENT_(kind, GANTRY_FOURTH_(__VA_ARGS__, 3, 2, 1, 0), __VA_ARGS__, 1, 1, 0)
#define GANTRY_EXTENT_(kind, dimensions, x, y, z, ...) \
    {(kind), (dimensions), {(uint64_t)(x), (uint64_t)(y), (uint64_t)(z)}}
#define GANTRY_FOURTH_(a, b, c, d, ...) d

/* The argument of an OpenCL C or SPIR-V kernel's pointer to local memory. Where a kernel has only one, the launch may
 * leave it out and give `scratch_bytes` instead. */
#define GANTRY_ARG_LOCAL(bytes) {NULL, (bytes), GANTRY_TYPE_LOCAL}

#ifdef __cplusplus

#define GANTRY_INIT(type) [] { type gantry_value_{}; gantry_value_.struct_size = sizeof(type); return gantry_value_; }()

/* The argument that a variable holds when the launch is made. */
#define GANTRY_ARG(variable) {&(variable), sizeof(variable), gantry_type_at_(&(variable))}

extern "C++" {
template <typename T> constexpr uint32_t gantry_type_at_(T *const volatile *) { return GANTRY_TYPE_POINTER; }
#define GANTRY_TYPE_AT_(type, kind) constexpr uint32_t gantry_type_at_(const volatile type *) { return kind; }
#define GANTRY_INTEGERS_AT_(type) \
    GANTRY_TYPE_AT_(signed type, GANTRY_TYPE_SIGNED) GANTRY_TYPE_AT_(unsigned type, GANTRY_TYPE_UNSIGNED)
GANTRY_TYPE_AT_(void, GANTRY_TYPE_UNKNOWN) GANTRY_TYPE_AT_(float, GANTRY_TYPE_FLOAT)
GANTRY_TYPE_AT_(double, GANTRY_TYPE_FLOAT) GANTRY_INTEGERS_AT_(char) GANTRY_INTEGERS_AT_(short)
GANTRY_INTEGERS_AT_(int) GANTRY_INTEGERS_AT_(long) GANTRY_INTEGERS_AT_(long long)
/* C makes an integer of an enumeration too. */
template <bool> struct gantry_only_if_ {};
template <> struct gantry_only_if_<true> { typedef uint32_t type; };
template <typename T> constexpr typename gantry_only_if_<__is_enum(T)>::type gantry_type_at_(const volatile T *) {
    return gantry_type_at_(static_cast<const __underlying_type(T) *>(nullptr));
}
}

#else

#define GANTRY_INIT(type) {.struct_size = sizeof(type)}

/* A gantry_launch_desc, from an extent, arguments and designated fields in any order. */
#define GANTRY_LAUNCH(...) {.struct_size = sizeof(gantry_launch_desc), __VA_ARGS__}
#define GANTRY_RANGE(...) .extent = GANTRY_EXTENT(GANTRY_EXTENT_RANGE, __VA_ARGS__)
#define GANTRY_GROUPS(...) .extent = GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, __VA_ARGS__)
#define GANTRY_MAX_GROUPS .extent = {.kind = GANTRY_EXTENT_MAX_GROUPS}

/* A copy of an expression's value, which lives to the end of the enclosing block. An array becomes a pointer. */
#define GANTRY_ARG(value) \
    {(__typeof__((void)0, (value))[1]){(value)}, sizeof(__typeof__((void)0, (value))), GANTRY_TYPE_OF_(value)}

/* The same for a 16-bit float, which is rounded from a double. */
#define GANTRY_ARG_F16(value) {(uint16_t[1]){gantry_f16_from_double(value)}, 2, GANTRY_TYPE_FLOAT}
#define GANTRY_ARG_BF16(value) {(uint16_t[1]){gantry_bf16_from_double(value)}, 2, GANTRY_TYPE_BFLOAT}

/* Up to 16 arguments, each as by GANTRY_ARG. For more, set `args` and `arg_count` yourself. */
#define GANTRY_ARGS(...) GANTRY_ARGS_(GANTRY_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define GANTRY_TYPE_OF_(value) _Generic((value), \
    float: GANTRY_TYPE_FLOAT, double: GANTRY_TYPE_FLOAT, \
    signed char: GANTRY_TYPE_SIGNED, short: GANTRY_TYPE_SIGNED, int: GANTRY_TYPE_SIGNED, \
    long: GANTRY_TYPE_SIGNED, long long: GANTRY_TYPE_SIGNED, \
    unsigned char: GANTRY_TYPE_UNSIGNED, unsigned short: GANTRY_TYPE_UNSIGNED, unsigned: GANTRY_TYPE_UNSIGNED, \
    unsigned long: GANTRY_TYPE_UNSIGNED, unsigned long long: GANTRY_TYPE_UNSIGNED, \
    default: GANTRY_IS_POINTER_(value) ? GANTRY_TYPE_POINTER : GANTRY_TYPE_UNKNOWN)

/* PTX doesn't say which of a kernel's parameters are pointers, so the sanitizer needs the caller to. */
#if defined(__GNUC__)
#define GANTRY_IS_POINTER_(value) (__builtin_classify_type((value)) == __builtin_classify_type((void *)0))
#else
#define GANTRY_IS_POINTER_(value) 0
#endif

#define GANTRY_COUNT_(...) GANTRY_SEVENTEENTH_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define GANTRY_SEVENTEENTH_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define GANTRY_ARGS_(count, ...) GANTRY_LIST_(count, __VA_ARGS__)
#define GANTRY_LIST_(count, ...) .args = (const gantry_arg[]){GANTRY_##count##_(__VA_ARGS__)}, .arg_count = count
#define GANTRY_1_(a) GANTRY_ARG(a)
#define GANTRY_2_(a, ...) GANTRY_ARG(a), GANTRY_1_(__VA_ARGS__)
#define GANTRY_3_(a, ...) GANTRY_ARG(a), GANTRY_2_(__VA_ARGS__)
#define GANTRY_4_(a, ...) GANTRY_ARG(a), GANTRY_3_(__VA_ARGS__)
#define GANTRY_5_(a, ...) GANTRY_ARG(a), GANTRY_4_(__VA_ARGS__)
#define GANTRY_6_(a, ...) GANTRY_ARG(a), GANTRY_5_(__VA_ARGS__)
#define GANTRY_7_(a, ...) GANTRY_ARG(a), GANTRY_6_(__VA_ARGS__)
#define GANTRY_8_(a, ...) GANTRY_ARG(a), GANTRY_7_(__VA_ARGS__)
#define GANTRY_9_(a, ...) GANTRY_ARG(a), GANTRY_8_(__VA_ARGS__)
#define GANTRY_10_(a, ...) GANTRY_ARG(a), GANTRY_9_(__VA_ARGS__)
#define GANTRY_11_(a, ...) GANTRY_ARG(a), GANTRY_10_(__VA_ARGS__)
#define GANTRY_12_(a, ...) GANTRY_ARG(a), GANTRY_11_(__VA_ARGS__)
#define GANTRY_13_(a, ...) GANTRY_ARG(a), GANTRY_12_(__VA_ARGS__)
#define GANTRY_14_(a, ...) GANTRY_ARG(a), GANTRY_13_(__VA_ARGS__)
#define GANTRY_15_(a, ...) GANTRY_ARG(a), GANTRY_14_(__VA_ARGS__)
#define GANTRY_16_(a, ...) GANTRY_ARG(a), GANTRY_15_(__VA_ARGS__)

#endif

/* clang-format on */

#endif
