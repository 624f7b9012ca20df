/* Stands in for <assert.h>. A failure ends the launch, and not the process. */
#pragma GCC system_header
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define GANTRY_CUDA_QUOTE_(text) #text
#define GANTRY_CUDA_PLACE_(line) __FILE__ ":" GANTRY_CUDA_QUOTE_(line)
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : gantry_cuda::fault("failed assert(" #__VA_ARGS__ ") at " GANTRY_CUDA_PLACE_(__LINE__)))
#endif
