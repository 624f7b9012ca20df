/* Compiled to IR for each target, lowered, and launched. Scratch is reached only through helpers. */
__local void *__sycl_dynamicLocalMemoryPlaceholder(void);

#if defined(__NVPTX__)
#define LOCAL_ID __nvvm_read_ptx_sreg_tid_x()
#define GROUP_ID __nvvm_read_ptx_sreg_ctaid_x()
#define BARRIER() __syncthreads()
#elif defined(__AMDGCN__)
#define LOCAL_ID __builtin_amdgcn_workitem_id_x()
#define GROUP_ID __builtin_amdgcn_workgroup_id_x()
#define BARRIER() \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
#define LOCAL_ID get_local_id(0)
#define GROUP_ID get_group_id(0)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif

static __attribute__((noinline)) __local uint *tile(void) {
    return (__local uint *)__sycl_dynamicLocalMemoryPlaceholder();
}

static __attribute__((noinline)) uint mirror(uint value, uint item, uint size) {
    tile()[item] = value;
    BARRIER();
    return tile()[size - 1 - item];
}

static __attribute__((noinline)) uint twice(uint value) {
    return 2 * value;
}

__kernel void reverse(__global uint *data, uint size) {
    __global uint *own = data + GROUP_ID * size + LOCAL_ID;
    *own = mirror(*own, LOCAL_ID, size);
}

__kernel void neighbour(__global uint *data, uint size) {
    __global uint *own = data + GROUP_ID * size + LOCAL_ID;
    *own = twice(*own);
}

/* Static local memory must not overlap scratch. */
__kernel void reverse_and_add_first(__global uint *data, uint size) {
    __local uint first;
    __global uint *own = data + GROUP_ID * size + LOCAL_ID;
    if (LOCAL_ID == 0) first = *own;
    uint mirrored = mirror(*own, LOCAL_ID, size);
    *own = mirrored + first;
}
