/* Each target's code can be told from the facts: `tell` has a parameter of as many bytes as its number, one more if it
 * is a specific one. `varies` is the same from outside on all of them, but uses scratch only from sm_90 on. */
#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && defined(TELL)
#define TARGET 91
#elif defined(__CUDA_ARCH__) && defined(TELL)
#define TARGET (__CUDA_ARCH__ / 10)
#else
#define TARGET 1
#endif

struct target {
    char bytes[TARGET];
};

extern "C" __global__ void tell(target) {}

extern "C" __global__ void varies(unsigned *architecture) {
#if __CUDA_ARCH__ >= 900
    extern __shared__ volatile unsigned scratch[];
    scratch[0] = __CUDA_ARCH__;
    *architecture = scratch[0];
#elif defined(__CUDA_ARCH__)
    *architecture = __CUDA_ARCH__;
#endif
}
