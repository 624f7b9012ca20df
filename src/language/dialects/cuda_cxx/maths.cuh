/* The vendor has each maths function for float and for double, and a call with an integer, or with one of each, is
 * ambiguous or follows C++'s rules. These take the type of the arguments' sum, and double where that is an integer. */
#if !defined(GANTRY_REAL_) && __cplusplus >= 201103L

/* clang-format off */
/* Any other type has no `type`, which leaves the call to the user's own overloads. */
template <typename T> struct gantry_real {};
template <> struct gantry_real<float> { typedef float type; };
template <> struct gantry_real<double> { typedef double type; };
template <> struct gantry_real<int> : gantry_real<double> {};
template <> struct gantry_real<unsigned> : gantry_real<double> {};
template <> struct gantry_real<long> : gantry_real<double> {};
template <> struct gantry_real<unsigned long> : gantry_real<double> {};
template <> struct gantry_real<long long> : gantry_real<double> {};
template <> struct gantry_real<unsigned long long> : gantry_real<double> {};
#define GANTRY_REAL_(sum) typename R = typename gantry_real<decltype(sum)>::type

#define GANTRY_MIXED_ONE_(name) \
    template <typename X, GANTRY_REAL_(+X())> \
    __device__ __forceinline__ decltype(::name(R())) name(X x) { return ::name((R)x); }
#define GANTRY_MIXED_TWO_(name) \
    template <typename X, typename Y, GANTRY_REAL_(X() + Y())> \
    __device__ __forceinline__ R name(X x, Y y) { return ::name((R)x, (R)y); }
#define GANTRY_MIXED_THREE_(name) \
    template <typename X, typename Y, typename Z, GANTRY_REAL_(X() + Y() + Z())> \
    __device__ __forceinline__ R name(X x, Y y, Z z) { return ::name((R)x, (R)y, (R)z); }
#define GANTRY_MIXED_WITH_QUOTIENT_(name) \
    template <typename X, typename Y, GANTRY_REAL_(X() + Y())> \
    __device__ __forceinline__ R name(X x, Y y, int *quotient) { return ::name((R)x, (R)y, quotient); }
#define GANTRY_MIXED_WITH_(name, Other) \
    template <typename X, GANTRY_REAL_(+X())> \
    __device__ __forceinline__ R name(X x, Other other) { return ::name((R)x, other); }
#define GANTRY_MIXED_TO_INT_ GANTRY_MIXED_ONE_
#define GANTRY_MIXED_TO_LONG_ GANTRY_MIXED_ONE_
#define GANTRY_MIXED_WITH_INT_(name) GANTRY_MIXED_WITH_(name, int)
#define GANTRY_MIXED_WITH_EXPONENT_(name) GANTRY_MIXED_WITH_(name, int *)
#define GANTRY_MIXED_WITH_WHOLE_(name)
#define GANTRY_MIXED_(shape, name) GANTRY_MIXED_##shape##_(name)
GANTRY_MATHS_(GANTRY_MIXED_)
/* clang-format on */

#endif
