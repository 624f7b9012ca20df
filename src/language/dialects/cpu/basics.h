/* How functions are compiled. Under `full`, the entry points are left unchecked and call the kernel. Its helpers are
 * then inlined for GCC, which doesn't show a struct that is passed or returned straight from memory. */
#if !GANTRY_CHECKS_ACCESSES_
#define GANTRY_CPU_UNCHECKED_
#define GANTRY_INLINE_ static inline __attribute__((always_inline, unused))
#elif defined(__clang__) /* which would lose the line of a call that it inlined */
#undef GANTRY_KERNEL
#define GANTRY_KERNEL static __attribute__((unused))
#define GANTRY_CPU_UNCHECKED_ __attribute__((no_sanitize("thread"), disable_sanitizer_instrumentation))
#define GANTRY_INLINE_ static inline __attribute__((unused))
#else
#undef GANTRY_KERNEL
#define GANTRY_KERNEL static __attribute__((unused, flatten))
#define GANTRY_CPU_UNCHECKED_ __attribute__((no_sanitize("thread")))
#define GANTRY_INLINE_ static inline __attribute__((always_inline, unused))
#endif

extern gantry_cpu_services gantry_cpu_library_;
__attribute__((visibility("default"))) gantry_cpu_services gantry_cpu_library_;

#define GANTRY_LOCAL_ID_(d) item.local_id[d]
#define GANTRY_GROUP_SIZE_(d) item.group_size[d]
