/* Maths that follows its arguments' type. <tgmath.h> would do that too, but it brings <complex.h>, which takes the
 * names `I` and `complex` from the user. language/names.c defines each function's macro. */

#define GANTRY_CPU_MATHS_(name, arguments) _Generic((arguments), float : name##f, default : name)

/* C keeps these in <stdlib.h>, along with many names that a kernel may want. On a GPU, abs takes any type. */
#define labs(x) __builtin_labs(x)
#define llabs(x) __builtin_llabs(x)
/* clang-format off */
#define abs(x) \
    _Generic((x), float: fabsf, double: fabs, long: gantry_cpu_abs_64_, long long: gantry_cpu_abs_64_, \
             default: gantry_cpu_abs_32_)(x)
/* clang-format on */

GANTRY_FUNCTION int32_t gantry_cpu_abs_32_(int32_t x) {
    return x < 0 ? -x : x;
}

GANTRY_FUNCTION int64_t gantry_cpu_abs_64_(int64_t x) {
    return x < 0 ? -x : x;
}
