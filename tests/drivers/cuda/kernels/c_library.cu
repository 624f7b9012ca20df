/* What source that was written for nvcc takes from the C library's headers. Compiling this is the test. */
#include <cmath>
#include <cstddef>
#include <cuda_runtime.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

struct record {
    char tag;
    double weight;
};

static_assert(offsetof(record, weight) == 8, "offsetof");
static_assert(sizeof(uint64_t) == 8 && sizeof(std::size_t) == 8 && sizeof(std::int16_t) == 2, "types");
static_assert(SIZE_MAX == ~UINT64_C(0) && LONG_MAX == INT64_MAX && INT32_MIN == -2147483648LL, "limits");
static_assert(INFINITY > FLT_MAX && HUGE_VAL > DBL_MAX && NAN != NAN && 2 * M_PI_2 == M_PI, "constants");

/* A user's own overloads are still found. */
__device__ record fabs(record value) {
    return {value.tag, fabs(value.weight)};
}

__global__ void maths(float x, int n, double *out) {
    out[0] = sqrt(2) + pow(x, 2) + fmin(x, 0) + pow(2, n) + sqrtf(x);
    out[1] = std::cos(n) + std::abs(x) + std::isnan(x) + fabs(record{0, x}).weight;
}
