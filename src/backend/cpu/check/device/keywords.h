/* How a portable program is built under `full`. Gantry's own code, which walks the launch's items, is left unchecked.
 * GCC doesn't show a struct that is passed or returned straight from memory, so helpers are inlined. */
#if GANTRY_CHECKS_ACCESSES_
#undef GANTRY_KERNEL
#ifdef __clang__
#define GANTRY_KERNEL static __attribute__((unused))
#else
#define GANTRY_KERNEL static __attribute__((unused, flatten))
#endif
#define GANTRY_CPU_UNCHECKED_ __attribute__((no_sanitize("thread")))
#else
#define GANTRY_CPU_UNCHECKED_
#endif
