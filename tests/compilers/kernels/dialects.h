/* Lets one text be CUDA, HIP or OpenCL C. Clang gets no vendor's headers, so it is given its own built-ins. */
#if defined(__OPENCL_C_VERSION__)
#define KERNEL __kernel
#define DEVICE
#define GLOBAL __global
#define STATIC_LOCAL __local
/* Scratch is a parameter, which is handed down to helpers. */
#define WITH_SCRATCH , __local unsigned *scratch
#define AND_SCRATCH , scratch
#define ITEM get_local_id(0)
#define GROUPS get_num_groups(0)
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define add_atomically atomic_add
#else
#define KERNEL extern "C" __attribute__((global))
#define DEVICE __attribute__((device))
#define GLOBAL
#define STATIC_LOCAL __attribute__((shared))
#define WITH_SCRATCH
#define AND_SCRATCH
#define HAS_FUNCTION_POINTERS
extern __attribute__((shared)) unsigned scratch[];
#endif

#if defined(__NVCC__) || defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ITEM threadIdx.x
#define GROUPS gridDim.x
#define group_barrier __syncthreads
#define add_atomically atomicAdd
#elif defined(__HIP__)
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUPS (__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x())
#define group_barrier __builtin_amdgcn_s_barrier
#define add_atomically __sync_fetch_and_add
#elif defined(__CUDA__)
#define ITEM __nvvm_read_ptx_sreg_tid_x()
#define GROUPS __nvvm_read_ptx_sreg_nctaid_x()
#define group_barrier __syncthreads
#define add_atomically __sync_fetch_and_add
#endif

#define HELPER DEVICE __attribute__((noinline))

#if defined(__NVCC__) || defined(__CUDACC_RTC__)
#include <cooperative_groups.h>
#define grid_barrier(arrivals) cooperative_groups::this_grid().sync()
#else
#define grid_barrier(arrivals)                                      \
    do {                                                            \
        group_barrier();                                            \
        if (ITEM == 0) {                                            \
            add_atomically(arrivals, 1u);                           \
            while (add_atomically(arrivals, 0u) < GROUPS) continue; \
        }                                                           \
        group_barrier();                                            \
    } while (0)
#endif
