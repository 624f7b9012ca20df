/* Atomics. Items share threads, so each operation that a kernel can spin on gives the others a chance to run. */

extern gantry_cpu_services gantry_cpu_library_;
__attribute__((visibility("default"))) gantry_cpu_services gantry_cpu_library_;

/* As on a GPU, the minimum or maximum of a NaN and a number is the number. */
#define GANTRY_CPU_MIN_(a, b) ((b) < (a) || __builtin_isnan((double)(a)) ? (b) : (a))
#define GANTRY_CPU_MAX_(a, b) ((b) > (a) || __builtin_isnan((double)(a)) ? (b) : (a))
#define GANTRY_CPU_ADD_(a, b) ((a) + (b))
#define GANTRY_CPU_SUB_(a, b) ((a) - (b))

/* Adding or or-ing a literal zero is how CUDA programmers spell an atomic load. */
#define GANTRY_CPU_DEFINE_FETCH_(name, suffix, T)                                                               \
    GANTRY_CPU_INLINE_ T gantry_atomic_##name##_##suffix(T *pointer, T value) {                                 \
        if ((GANTRY_CHECKS_ACCESSES_ || __builtin_constant_p(value)) && value == 0) gantry_cpu_library_.poll(); \
        return __atomic_fetch_##name(pointer, value, __ATOMIC_RELAXED);                                         \
    }

/* Tells the checks of one access, whatever it takes to make it. */
#define GANTRY_CPU_UPDATES_(pointer) \
    if (GANTRY_CHECKS_ACCESSES_)     \
    gantry_cpu_library_.access(pointer, sizeof *pointer, GANTRY_CPU_READS | GANTRY_CPU_WRITES | GANTRY_CPU_ATOMIC)

/* An update that changes no bit, as most minima don't, leaves the cache line shared. */
#define GANTRY_CPU_DEFINE_UPDATE_(name, suffix, T, operation)                                               \
    GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION T gantry_atomic_##name##_##suffix(T *pointer, T value) {          \
        T old, next;                                                                                        \
        GANTRY_CPU_UPDATES_(pointer);                                                                       \
        __atomic_load(pointer, &old, __ATOMIC_RELAXED);                                                     \
        do next = operation(old, value);                                                                    \
        while (__builtin_memcmp(&old, &next, sizeof old) != 0 &&                                            \
               !__atomic_compare_exchange(pointer, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return old;                                                                                         \
    }

#define GANTRY_CPU_DEFINE_ATOMICS_(suffix, T)                                \
    GANTRY_FUNCTION T gantry_atomic_load_##suffix(const T *pointer) {        \
        T value;                                                             \
        gantry_cpu_library_.poll();                                          \
        __atomic_load(pointer, &value, __ATOMIC_ACQUIRE);                    \
        return value;                                                        \
    }                                                                        \
    GANTRY_FUNCTION void gantry_atomic_store_##suffix(T *pointer, T value) { \
        __atomic_store(pointer, &value, __ATOMIC_RELEASE);                   \
    }                                                                        \
    GANTRY_FUNCTION T gantry_atomic_exchange_##suffix(T *pointer, T value) { \
        T old;                                                               \
        gantry_cpu_library_.poll();                                          \
        __atomic_exchange(pointer, &value, &old, __ATOMIC_ACQ_REL);          \
        return old;                                                          \
    }                                                                        \
    GANTRY_CPU_DEFINE_UPDATE_(min, suffix, T, GANTRY_CPU_MIN_)               \
    GANTRY_CPU_DEFINE_UPDATE_(max, suffix, T, GANTRY_CPU_MAX_)

#define GANTRY_CPU_DEFINE_INTEGER_ATOMICS_(suffix, T)                                                      \
    GANTRY_FUNCTION T gantry_atomic_compare_exchange_##suffix(T *pointer, T expected, T value) {           \
        gantry_cpu_library_.poll();                                                                        \
        __atomic_compare_exchange_n(pointer, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE); \
        return expected;                                                                                   \
    }                                                                                                      \
    GANTRY_CPU_DEFINE_FETCH_(add, suffix, T)                                                               \
    GANTRY_CPU_DEFINE_FETCH_(sub, suffix, T)                                                               \
    GANTRY_CPU_DEFINE_FETCH_(and, suffix, T)                                                               \
    GANTRY_CPU_DEFINE_FETCH_(or, suffix, T)                                                                \
    GANTRY_CPU_DEFINE_FETCH_(xor, suffix, T)

#define GANTRY_CPU_DEFINE_FLOAT_ATOMICS_(suffix, T)            \
    GANTRY_CPU_DEFINE_UPDATE_(add, suffix, T, GANTRY_CPU_ADD_) \
    GANTRY_CPU_DEFINE_UPDATE_(sub, suffix, T, GANTRY_CPU_SUB_)

/* A helper that no kernel calls may name any of these, so they are defined even if no kernel uses them. */
GANTRY_TYPES_(GANTRY_CPU_DEFINE_ATOMICS_)
GANTRY_INTEGER_TYPES_(GANTRY_CPU_DEFINE_INTEGER_ATOMICS_)
GANTRY_FLOAT_TYPES_(GANTRY_CPU_DEFINE_FLOAT_ATOMICS_)
