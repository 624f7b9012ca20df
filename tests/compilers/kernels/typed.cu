// Kernels whose parameters' types must be read alike from source and from binaries. types.c has the truth.
#if defined(__HIP__)
#include <hip/hip_fp16.h>
#elif !defined(NO_HALVES)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

typedef float real;
using index_type = long long;
struct particle {
    double mass;
    int id;
};
struct opaque;
enum class colour : unsigned short { red };

#define NUMBERS real a, int b, unsigned c, const real *__restrict__ d, index_type *e, volatile double *f, bool *g
#define POINTERS void *a, const unsigned char *b, const float **c, const int(*d)[4], float4 *e, const uint3 *f, short2 g
#define STRUCTS particle a, const particle *b, colour c, opaque *d, void (*e)(int), float *f

extern "C" __global__ void plain_numbers(NUMBERS) {}
extern "C" {
__global__ void __launch_bounds__(64) plain_pointers(POINTERS) {}
}
namespace outer {
extern "C" __global__ void plain_structs(STRUCTS) {}
namespace inner {
__global__ void structs(STRUCTS) {}
} // namespace inner
} // namespace outer

__global__ void numbers(NUMBERS) {}
__global__ void pointers(POINTERS) {}
namespace {
__global__ void hidden(float *a, float *b, const int *c, const int *d) {}
} // namespace
static __global__ void own(float *a, float *b, const int *c, const int *d) {}

template <class T, int N, class U>
__global__ void generic(T a, int b, unsigned c, const T *d, U *e, volatile double *f, bool *g) {}
template __global__ void generic<float, 3, long long>(NUMBERS);
template <class... Each> __global__ void variadic(Each...) {}
template __global__ void variadic(NUMBERS);

#define MAKE(type) \
    extern "C" __global__ void __launch_bounds__(32) made_##type(NUMBERS) {}
MAKE(real)
// Only the compiler knows of this one.
#ifdef __global__
MAKE(unforeseen)
#endif

#ifdef __HIP__
struct alignas(8) two {
    float x, y;
}; // ROCm 5's float2 has constructors of its own
#else
typedef float2 two;
#endif
struct inner {
    char a;
    short b;
};
struct nested {
    char a;
    inner b[2];
    two c;
    float d[2][3];
    const float *e;
    colour f;
    union {
        int i;
        float g;
    };
    bool h;
};
struct plain {
    float a;
    int b;
};
struct derived : plain {};
extern "C" __global__ void fields(nested a, const derived *b, plain (*c)[2]) {}

// These have layouts that their members' types don't give, or too many members.
struct __attribute__((packed)) packed {
    char a;
    int b;
};
struct padded {
    int a;
    alignas(16) float b[4];
};
struct bits {
    int a : 3, b : 5;
};
struct empty {};
struct based : empty {
    char a;
    int b;
};
struct many {
    float a[65];
};
struct varied {
    plain a[17];
};
struct huge {
    char a[1 << 24];
};
struct holder {
    packed a;
    int b;
};
extern "C" __global__ void doubtful(packed a, padded b, bits c, empty d, based e, many *f, varied *g, huge *h,
                                    holder i) {}

// Nor may any of their code be instantiated.
template <class U> struct defaulted { U a = U::missing, b; };
struct greedy {
    greedy() = default;
    template <class U> __host__ __device__ constexpr greedy(U &&from) : a(from.missing) {}
    int a;
};
struct choosy {
    choosy() = default;
    template <class U> __host__ __device__ constexpr choosy(const U &from) : a(from.missing) {}
    int a;
};
class sealed {
    sealed() = default;
    ~sealed() = default;
    int a;
};
struct unmade {
    unmade() = delete;

  private:
    int a;
};
template <class U> struct with {
    float a;
    U b;
};
struct open_ended {
    int a;
#ifndef __CUDACC_RTC__
    float b[0], c[];
#endif
};
template <int N> struct deep { deep<N - 1> a; };
template <> struct deep<0> { int a; };
extern "C" __global__ void awkward(defaulted<int> *a, with<greedy> *b, with<sealed> *c, with<unmade> *d, with<int &> *e,
                                   open_ended *f, deep<40> *g, with<choosy> *h, with<int plain::*> *i) {}

// None of these may upset the questions that are put to the compiler.
#if 0
extern "C" __global__ void absent(float *a) {}
namespace gone { __global__ void absent(float *a) {} }
#endif
__global__ void twice(float *a) {}
__global__ void twice(int *a) {}
#define T 1
#define value 2

#ifndef NO_HALVES
#ifdef __HIP__
typedef __half brain;
typedef __half pair; // ROCm 5 makes its __half2 of integers
#else
typedef __nv_bfloat16 brain;
typedef __half2 pair;
#endif
extern "C" __global__ void plain_halves(__half a, brain b, const __half *c, brain *d, pair *e) {}
extern "C" __global__ void half_fields(with<__half> a) {}
__global__ void halves(__half a, brain b, const __half *c, brain *d, pair *e) {}
#endif
