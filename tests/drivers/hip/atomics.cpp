// The loops that stand in for atomics, run by the host's threads. Clang has HIP's built-in atomics on every target.
#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

#define __device__
#define __forceinline__ inline
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#define __builtin_amdgcn_is_shared(pointer) false
#define __builtin_amdgcn_atomic_inc32(...) 0
#define __builtin_amdgcn_atomic_dec32(...) 0
#include "language/dialects/hip/atomics.cuh"

static int failures;

#define EXPECT(condition) (void)((condition) || (printf("line %d: expected %s\n", __LINE__, #condition), failures++))
#define EXPECT_STEP(call, T, before, value, after)             \
    do {                                                       \
        T word = before;                                       \
        EXPECT(call(&word, value) == before && word == after); \
    } while (0)

static void each_gives_the_old_value_and_leaves_the_new() {
    EXPECT_STEP(atomicAnd, int, 12, 10, 8);
    EXPECT_STEP(atomicOr, unsigned long, 12UL, 1UL << 40, (1UL << 40 | 12));
    EXPECT_STEP(atomicXor_system, unsigned, 12U, 10, 6U);
    EXPECT_STEP(atomicMin, int, 1, -1, -1);
    EXPECT_STEP(atomicMin, unsigned, 1U, ~0U, 1U);
    EXPECT_STEP(atomicMax, long long, -5, 1LL << 40, 1LL << 40);
    EXPECT_STEP(atomicInc, unsigned, 6U, 7, 7U);
    EXPECT_STEP(atomicInc, unsigned, 7U, 7, 0U);
    EXPECT_STEP(atomicDec, unsigned, 7U, 7, 6U);
    EXPECT_STEP(atomicDec, unsigned, 0U, 7, 7U);
    EXPECT_STEP(atomicDec, unsigned, 9U, 7, 7U);
    EXPECT_STEP(atomicAdd, float, 1.5F, 2, 3.5F);
    double unordered = NAN;
    EXPECT(std::isnan(atomicAdd(&unordered, 1)));
}

static void no_update_is_lost() {
    enum { THREADS = 4, ROUNDS = 200000 };
    unsigned count = 0;
    double sum = 0;
    std::vector<std::thread> threads;
    for (int t = 0; t < THREADS; t++)
        threads.emplace_back([&] {
            for (int i = 0; i < ROUNDS; i++) atomicInc(&count, ~0U), atomicAdd(&sum, 1);
        });
    for (std::thread &thread : threads) thread.join();
    EXPECT(count == THREADS * ROUNDS && sum == count);
}

int main() {
    each_gives_the_old_value_and_leaves_the_new();
    no_update_is_lost();
    return failures != 0;
}
