/* Pointers with no mark. Where the language has none, all memory may still have one range of addresses: on a CPU it just
 * has, and NVIDIA's GPUs show local and constant memory in windows of the range that private pointers use. */

GANTRY_INLINE_ void *gantry_from_private(__private void *pointer) {
    return pointer;
}

GANTRY_INLINE_ __private void *gantry_to_private(void *pointer) {
    return (__private void *)pointer;
}

GANTRY_INLINE_ GANTRY_FLAT_ void *gantry_from_global(__global void *pointer) {
#if GANTRY_GENERIC_
    return pointer;
#else
    return (void *)(ulong)pointer;
#endif
}

GANTRY_INLINE_ GANTRY_FLAT_ __global void *gantry_to_global(void *pointer) {
#if GANTRY_GENERIC_
    return (__global void *)pointer;
#else
    return (__global void *)(ulong)pointer;
#endif
}

GANTRY_INLINE_ GANTRY_FLAT_ void *gantry_from_local(__local void *pointer) {
#if GANTRY_GENERIC_
    return pointer;
#else
    ulong address = (ulong)pointer;
#if GANTRY_PTX_
    __asm__("cvta.shared.u64 %0, %1;" : "=l"(address) : "l"(address));
#endif
    return (void *)address;
#endif
}

GANTRY_INLINE_ GANTRY_FLAT_ __local void *gantry_to_local(void *pointer) {
#if GANTRY_GENERIC_
    return (__local void *)pointer;
#else
    ulong address = (ulong)pointer;
#if GANTRY_PTX_
    __asm__("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(address));
#endif
    return (__local void *)address;
#endif
}

GANTRY_INLINE_ GANTRY_FLAT_ void *gantry_from_constant(__constant void *pointer) {
    ulong address = (ulong)pointer;
#if GANTRY_PTX_
    __asm__("cvta.const.u64 %0, %1;" : "=l"(address) : "l"(address));
#endif
    return gantry_from_global((__global void *)address);
}

GANTRY_INLINE_ GANTRY_FLAT_ bool gantry_is_local(void *pointer) {
    uint answer = 0;
#if GANTRY_PTX_
    __asm__("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(answer) : "l"((ulong)pointer));
#elif GANTRY_GENERIC_ && !GANTRY_ON_CPU_
    answer = to_local(pointer) != 0;
#endif
    return answer;
}
