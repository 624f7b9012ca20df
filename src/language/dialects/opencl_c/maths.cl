/* C's maths. OpenCL C has each function for float and for double, so a call with an integer, or with one of each, is
 * ambiguous. language/names.c turns sin(x) into gantry_sin of the type of the arguments' sum, or of double where that
 * is an integer. The functions are wrapped first, as their own names may be macros. */

#undef INFINITY
#undef NAN
#undef HUGE_VALF
#undef HUGE_VAL
#undef offsetof
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define offsetof(type, member) __builtin_offsetof(type, member)

#ifdef cl_khr_fp64
/* These only name a type. In NVIDIA's compiler, _Generic never matches a float. */
#define GANTRY_REAL_OF_(T, Real) Real __attribute__((overloadable)) gantry_real(T);
GANTRY_REAL_OF_(float, float)
GANTRY_REAL_OF_(double, double)
GANTRY_REAL_OF_(int, double)
GANTRY_REAL_OF_(uint, double)
GANTRY_REAL_OF_(long, double)
GANTRY_REAL_OF_(ulong, double)
#define GANTRY_REAL_(sum) __typeof__(gantry_real(sum))
#define GANTRY_EACH_REAL_(X, wrapper, name) X(float, wrapper, name) X(double, wrapper, name)
#else
#define GANTRY_REAL_(sum) float
#define GANTRY_EACH_REAL_(X, wrapper, name) X(float, wrapper, name)
#endif

/* clang-format off */
#define GANTRY_ONE_(T, wrapper, name) GANTRY_OVERLOAD_ T wrapper(T x) { return name(x); }
#define GANTRY_TWO_(T, wrapper, name) GANTRY_OVERLOAD_ T wrapper(T x, T y) { return name(x, y); }
#define GANTRY_THREE_(T, wrapper, name) GANTRY_OVERLOAD_ T wrapper(T x, T y, T z) { return name(x, y, z); }
#define GANTRY_TO_INT_(T, wrapper, name) GANTRY_OVERLOAD_ int wrapper(T x) { return name(x); }
#define GANTRY_TO_LONG_(T, wrapper, name) GANTRY_OVERLOAD_ long wrapper(T x) { return (long)name(x); }
#define GANTRY_WITH_INT_(T, wrapper, name) GANTRY_OVERLOAD_ T wrapper(T x, int n) { return name(x, n); }

/* These give a second result through a pointer, which may point anywhere. */
#define GANTRY_SPLIT_IN_(space, T, wrapper, name, Part) \
    GANTRY_OVERLOAD_ T wrapper(T x, space Part *part) { return name(x, part); }
#define GANTRY_DIVIDE_IN_(space, T, wrapper, name, Part) \
    GANTRY_OVERLOAD_ T wrapper(T x, T y, space Part *part) { return name(x, y, part); }
#define GANTRY_ANYWHERE_(X, T, wrapper, name, Part) \
    X(, T, wrapper, name, Part) X(__global, T, wrapper, name, Part) X(__local, T, wrapper, name, Part)
#define GANTRY_WITH_EXPONENT_(T, wrapper, name) GANTRY_ANYWHERE_(GANTRY_SPLIT_IN_, T, wrapper, name, int)
#define GANTRY_WITH_WHOLE_(T, wrapper, name) GANTRY_ANYWHERE_(GANTRY_SPLIT_IN_, T, wrapper, name, T)
#define GANTRY_WITH_QUOTIENT_(T, wrapper, name) GANTRY_ANYWHERE_(GANTRY_DIVIDE_IN_, T, wrapper, name, int)

#define nearbyint rint
#define lrint rint
#define llrint rint
#define lround round
#define llround round
#define scalbn ldexp
#define GANTRY_WRAP_(shape, name) GANTRY_EACH_REAL_(GANTRY_##shape##_, gantry_##name, name)
GANTRY_MATHS_(GANTRY_WRAP_)

/* OpenCL's abs is unsigned. */
GANTRY_OVERLOAD_ int gantry_abs(int x) { return x < 0 ? -x : x; }
GANTRY_OVERLOAD_ long gantry_abs(long x) { return x < 0 ? -x : x; }
GANTRY_OVERLOAD_ int gantry_abs(uint x) { return gantry_abs((int)x); }
GANTRY_OVERLOAD_ long gantry_abs(ulong x) { return gantry_abs((long)x); }
GANTRY_EACH_REAL_(GANTRY_ONE_, gantry_abs, fabs)
/* clang-format on */
#undef abs
#define abs(x) gantry_abs(x)
#define labs(x) gantry_abs((long)(x))
#define llabs(x) gantry_abs((long)(x))
