/* What each vendor of OpenCL C has, and its names for things. */

#define GANTRY_INLINE_ static inline __attribute__((always_inline))
#define GANTRY_GLUE_ GANTRY_INLINE_
#define GANTRY_NEVER_INLINE_ GANTRY_FUNCTION /* as a driver for the CPU must inline whatever has a barrier */
#define GANTRY_ALIASES_ __attribute__((may_alias))
#define GANTRY_LITERAL_(T) (T)
#define GANTRY_ZEROS_ {0}
#define GANTRY_FIXED_ __constant
#define GANTRY_VARIABLE_ __global
#define GANTRY_C_f32(name) name
#define GANTRY_C_f64(name) name

/* Folding leaves constants beside && and ||. */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

#undef INFINITY
#undef NAN
#undef offsetof
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define offsetof(type, member) __builtin_offsetof(type, member)

/* Whether a pointer with no address space reaches all memory. Without that, pointers.cl has a way for two kinds of
 * device. */
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define GANTRY_GENERIC_ 1
#else
#define GANTRY_GENERIC_ 0
#endif
#if GANTRY_GENERIC_ || GANTRY_PTX_ || GANTRY_ON_CPU_
#define GANTRY_FLAT_
#else
#define GANTRY_FLAT_ __attribute__((unavailable("on this device, a pointer needs GANTRY_GLOBAL or GANTRY_LOCAL")))
#endif

#define GANTRY_LOCAL_ID_(d) ((uint)get_local_id(d))
#define GANTRY_GROUP_SIZE_(d) ((uint)get_local_size(d))
#define GANTRY_GROUP_ID_(d) ((uint)get_group_id(d))
#define GANTRY_GROUP_COUNT_(d) ((uint)get_num_groups(d))
#if !GANTRY_LANES_VARY_ || GANTRY_DEVICE_GROUP_ITEMS_ > 32 * GANTRY_SUB_GROUP_SIZE_
#define GANTRY_ITEM_FITS_(d) (get_global_id(d) < gantry_launch.size[d])
#define GANTRY_GROUP_FITS_(d) ((get_group_id(d) + 1) * get_local_size(d) <= gantry_launch.size[d])
#define GANTRY_MAX_SUB_GROUPS_ ((GANTRY_DEVICE_GROUP_ITEMS_ - 1) / GANTRY_SUB_GROUP_SIZE_ + 1)
#endif

#if __OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_device) && \
                                    defined(__opencl_c_atomic_order_acq_rel))
#define GANTRY_SCOPES_ 1
#else
#define GANTRY_SCOPES_ 0
#endif

/* What needs gantry_acquire is marked with this. */
#if GANTRY_SCOPES_ || GANTRY_PTX_ || GANTRY_ON_CPU_ || defined(__AMDGCN__)
#define GANTRY_ORDERED_
#else
#define GANTRY_ORDERED_ __attribute__((unavailable("this device's driver orders memory only within a group")))
#endif

/* On a busy host, the group that is awaited may need this one's core. A kernel can't call the C library, and
 * PoCL 5's compiler crashes if this is inlined. */
#if defined(__x86_64__) && defined(__linux__)
static __attribute__((noinline, unused)) void gantry_yield(void) {
    long call = 24; /* sched_yield */
    __asm__ volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
}
#else
GANTRY_INLINE_ void gantry_yield(void) {}
#endif

/* A relaxed load and store of a cell. A volatile access may stop at a core's own cache on Intel's GPUs, and a fence
 * orders only atomic ones on AMD's. */
#if GANTRY_SCOPES_
#define GANTRY_CELL_(Word) atomic_##Word
#define GANTRY_PEEK_(cell) atomic_load_explicit(cell, memory_order_relaxed, memory_scope_device)
#define GANTRY_POKE_(cell, value) atomic_store_explicit(cell, value, memory_order_relaxed, memory_scope_device)
#elif defined(__AMDGCN__)
#define GANTRY_CELL_(Word) Word
#define GANTRY_PEEK_(cell) __atomic_load_n(cell, __ATOMIC_RELAXED)
#define GANTRY_POKE_(cell, value) __atomic_store_n(cell, value, __ATOMIC_RELAXED)
#else
#define GANTRY_CELL_(Word) Word
#define GANTRY_PEEK_(cell) (*(cell))
#define GANTRY_POKE_(cell, value) (*(cell) = (value))
#endif

#define GANTRY_CELL_u32 volatile GANTRY_CELL_(uint)
#define GANTRY_ATOMIC_u32(name) atomic##name
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define GANTRY_CELL_u64 volatile GANTRY_CELL_(ulong)
#define GANTRY_ATOMIC_u64(name) atom##name
#else /* The compiler's message has this name. */
#define GANTRY_CELL_u64 this_device_has_no_64_bit_atomics
#define GANTRY_ATOMIC_u64(name) this_device_has_no_64_bit_atomics
#endif

#define GANTRY_IS_GLOBAL_(space) GANTRY_IS##space
#define GANTRY_IS__global 1
#define GANTRY_IS__local 0
#define GANTRY_PTX_f32 ".f32"
#define GANTRY_PTX_f64 ".f64"
#define GANTRY_REGISTER_f32 "f"
#define GANTRY_REGISTER_f64 "d"

#if GANTRY_INTEL_
#define GANTRY_SUB_GROUPS_ \
    __attribute__((intel_reqd_sub_group_size(GANTRY_ENTRY_LANES ? GANTRY_ENTRY_LANES : GANTRY_SUB_GROUP_SIZE_)))
#else
#define GANTRY_SUB_GROUPS_
#endif
