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
__global__ void halves(__half a, brain b, const __half *c, brain *d, pair *e) {}
#endif
