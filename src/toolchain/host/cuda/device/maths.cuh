/* What CUDA has beyond <math.h>. Its fast approximations are computed in full. Each line defines one function. */

namespace gantry_cuda {

/* Keeps the compiler from fusing the operation that gave `value` with the next. */
template <class T> inline T rounded(T value) {
    volatile T stored = value;
    return stored;
}

/* The GPU's conversions saturate. They give 0 for a float's NaN in 32 bits, and else the top bit alone. */
template <class To, class From> inline To saturate(From whole) {
    constexpr To top = (To)1 << (8 * sizeof(To) - 1), least = std::is_signed<To>::value ? top : 0, most = ~least;
    if (whole != whole) return sizeof(To) == 4 && sizeof(From) == 4 ? 0 : top;
    return whole <= (From)least ? least : whole >= (From)most ? most : (To)whole;
}

enum direction { rn, rz, ru, rd };

/* A long double holds every 64-bit integer and every double. */
template <class To> inline To narrow(long double exact, direction way) {
    To nearest = (To)exact;
    bool down = way == rd || (way == rz && exact > 0), up = way == ru || (way == rz && exact < 0);
    if (down && nearest > exact) return std::nextafter(nearest, (To)-INFINITY);
    return up && nearest < exact ? std::nextafter(nearest, (To)INFINITY) : nearest;
}

/* The sine of pi * (x + quarters / 2), which is exact where x is a multiple of a half. */
inline double sine_of_half_turns(double x, int quarters) {
    int quotient = 0;
    double angle = remquo(x, 0.5, &quotient) * 3.14159265358979323846;
    quarters += quotient;
    double value = quarters & 1 ? cos(angle) : sin(angle);
    return quarters & 2 ? 0 - value : value;
}

} // namespace gantry_cuda

/* clang-format off */
#define GANTRY_CUDA_MIN_MAX_(T, least, most)                \
    inline T min(T a, T b) { return least; }                \
    inline T max(T a, T b) { return most; }
#define GANTRY_CUDA_WHOLE_MIN_MAX_(T)                                                 \
    GANTRY_CUDA_MIN_MAX_(T, b < a ? b : a, b > a ? b : a)                             \
    GANTRY_CUDA_MIN_MAX_(unsigned T, b < a ? b : a, b > a ? b : a)                    \
    inline unsigned T min(T a, unsigned T b) { return min((unsigned T)a, b); }        \
    inline unsigned T min(unsigned T a, T b) { return min(a, (unsigned T)b); }        \
    inline unsigned T max(T a, unsigned T b) { return max((unsigned T)a, b); }        \
    inline unsigned T max(unsigned T a, T b) { return max(a, (unsigned T)b); }
GANTRY_CUDA_WHOLE_MIN_MAX_(int) GANTRY_CUDA_WHOLE_MIN_MAX_(long) GANTRY_CUDA_WHOLE_MIN_MAX_(long long)
GANTRY_CUDA_MIN_MAX_(float, fminf(a, b), fmaxf(a, b)) GANTRY_CUDA_MIN_MAX_(double, fmin(a, b), fmax(a, b))
inline double min(float a, double b) { return fmin(a, b); }
inline double min(double a, float b) { return fmin(a, b); }
inline double max(float a, double b) { return fmax(a, b); }
inline double max(double a, float b) { return fmax(a, b); }
/* uint64_t is an unsigned long here, and an unsigned long long under NVRTC. */
inline unsigned long long min(unsigned long a, unsigned long long b) { return b < a ? b : a; }
inline unsigned long long min(unsigned long long a, unsigned long b) { return b < a ? b : a; }
inline unsigned long long max(unsigned long a, unsigned long long b) { return b > a ? b : a; }
inline unsigned long long max(unsigned long long a, unsigned long b) { return b > a ? b : a; }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

/* The C library declares some of these names, or will in a later version, so they are given others. */
#define rsqrt gantry_rsqrt
#define rsqrtf gantry_rsqrtf
#define sinpi gantry_sinpi
#define sinpif gantry_sinpif
#define cospi gantry_cospi
#define cospif gantry_cospif
#define __expf(x) expf(x)
#define __exp10f(x) exp10f(x)
#define __logf(x) logf(x)
#define __log2f(x) log2f(x)
#define __log10f(x) log10f(x)
#define __sinf(x) sinf(x)
#define __cosf(x) cosf(x)
#define __tanf(x) tanf(x)
#define __tanhf(x) tanhf(x)
#define __powf(x, y) powf(x, y)
#define __sincosf(x, sine, cosine) sincosf(x, sine, cosine)

#define GANTRY_CUDA_OF_ONE_(name, result)                       \
    inline double name(double x) { return result; }             \
    inline float name##f(float x) { return (float)name((double)x); } \
    template <class T, class = std::enable_if_t<std::is_same<T, float>::value>> inline T name(T x) { return name##f(x); }
GANTRY_CUDA_OF_ONE_(gantry_rsqrt, 1 / sqrt(x))
GANTRY_CUDA_OF_ONE_(rcbrt, 1 / cbrt(x))
GANTRY_CUDA_OF_ONE_(gantry_sinpi, gantry_cuda::sine_of_half_turns(x, 0))
GANTRY_CUDA_OF_ONE_(gantry_cospi, gantry_cuda::sine_of_half_turns(x, 1))
GANTRY_CUDA_OF_ONE_(normcdf, erfc(-x * 0.70710678118654752440) / 2)
inline void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float *sine, float *cosine) { *sine = sinpif(x), *cosine = cospif(x); }
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float rhypotf(float x, float y) { return (float)rhypot(x, y); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float norm3df(float x, float y, float z) { return (float)norm3d(x, y, z); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline float rnorm3df(float x, float y, float z) { return (float)rnorm3d(x, y, z); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }

#define GANTRY_CUDA_ROUNDED_(T, letter)                                                                           \
    inline T __##letter##add_rn(T x, T y) { return gantry_cuda::rounded(x) + gantry_cuda::rounded(y); }           \
    inline T __##letter##sub_rn(T x, T y) { return gantry_cuda::rounded(x) - gantry_cuda::rounded(y); }           \
    inline T __##letter##mul_rn(T x, T y) { return gantry_cuda::rounded(x * y); }                                 \
    inline T __##letter##div_rn(T x, T y) { return x / y; }                                                       \
    inline T __##letter##rcp_rn(T x) { return 1 / x; }                                                            \
    inline T __##letter##sqrt_rn(T x) { return std::sqrt(x); }
GANTRY_CUDA_ROUNDED_(float, f) GANTRY_CUDA_ROUNDED_(double, d)
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

#define GANTRY_CUDA_TO_WHOLE_(name, From, To)                                              \
    inline To name##_rn(From x) { return gantry_cuda::saturate<To>(std::rint(x)); }        \
    inline To name##_rz(From x) { return gantry_cuda::saturate<To>(std::trunc(x)); }       \
    inline To name##_ru(From x) { return gantry_cuda::saturate<To>(std::ceil(x)); }        \
    inline To name##_rd(From x) { return gantry_cuda::saturate<To>(std::floor(x)); }
#define GANTRY_CUDA_TO_REAL_(name, From, To)                                               \
    inline To name##_rn(From x) { return (To)x; }                                          \
    inline To name##_rz(From x) { return gantry_cuda::narrow<To>(x, gantry_cuda::rz); }    \
    inline To name##_ru(From x) { return gantry_cuda::narrow<To>(x, gantry_cuda::ru); }    \
    inline To name##_rd(From x) { return gantry_cuda::narrow<To>(x, gantry_cuda::rd); }
#define GANTRY_CUDA_CONVERSIONS_(name, T)                                                                  \
    GANTRY_CUDA_TO_WHOLE_(__float2##name, float, T) GANTRY_CUDA_TO_WHOLE_(__double2##name, double, T)      \
    GANTRY_CUDA_TO_REAL_(__##name##2float, T, float) GANTRY_CUDA_TO_REAL_(__##name##2double, T, double)
GANTRY_CUDA_CONVERSIONS_(int, int) GANTRY_CUDA_CONVERSIONS_(uint, unsigned)
GANTRY_CUDA_CONVERSIONS_(ll, long long) GANTRY_CUDA_CONVERSIONS_(ull, unsigned long long)
GANTRY_CUDA_TO_REAL_(__double2float, double, float)

inline int __float_as_int(float x) { return gantry_cuda::bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return gantry_cuda::bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return gantry_cuda::bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return gantry_cuda::bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return gantry_cuda::bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return gantry_cuda::bits_as<double>(x); }
inline int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return (int)__double_as_longlong(x); }
inline double __hiloint2double(int high, int low) { return __longlong_as_double((uint64_t)high << 32 | (unsigned)low); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return (int)((int64_t)x * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned)((uint64_t)x * y >> 32); }
inline long long __mul64hi(long long x, long long y) { return (long long)((__int128)x * y >> 64); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }
inline int __hadd(int x, int y) { return (int)(((int64_t)x + y) >> 1); }
inline int __rhadd(int x, int y) { return (int)(((int64_t)x + y + 1) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (unsigned)(((uint64_t)x + y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) { return (unsigned)(((uint64_t)x + y + 1) >> 1); }
inline unsigned __sad(int x, int y, unsigned z) { return (unsigned)max(x, y) - (unsigned)min(x, y) + z; }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return max(x, y) - min(x, y) + z; }
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) { return ((uint64_t)high << 32 | low) << min(by, 32) >> 32; }
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) { return ((uint64_t)high << 32 | low) >> min(by, 32); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return __funnelshift_lc(low, high, by & 31); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return __funnelshift_rc(low, high, by & 31); }
/* clang-format on */

inline unsigned long long __brevll(unsigned long long x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    return __builtin_bswap64((x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f));
}

inline unsigned __brev(unsigned x) {
    return (unsigned)(__brevll(x) >> 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    uint64_t bytes = (uint64_t)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++) result |= (unsigned)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

inline int __dp4a(int x, int y, int sum) {
    for (int i = 0; i < 32; i += 8) sum += (signed char)(x >> i) * (signed char)(y >> i);
    return sum;
}

inline unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
    for (int i = 0; i < 32; i += 8) sum += (x >> i & 0xff) * (y >> i & 0xff);
    return sum;
}
