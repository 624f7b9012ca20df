/* Atomics. OpenCL C 1.2 has no pointer that can reach both global memory and scratch, so each is overloaded. */
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_ATOMICS_

/* `Word` is the unsigned type of T's size, and `native` begins the names of OpenCL's atomics for that size. */
#define GANTRY_COMMON_ATOMICS_(space, suffix, T, Word, native)                                      \
    GANTRY_OVERLOAD_ GANTRY_ORDERED_ T gantry_atomic_load_##suffix(const space T *pointer) {        \
        Word bits = GANTRY_PEEK_(space, Word, pointer);                                             \
        gantry_fence();                                                                             \
        return as_##T(bits);                                                                        \
    }                                                                                               \
    GANTRY_OVERLOAD_ GANTRY_ORDERED_ void gantry_atomic_store_##suffix(space T *pointer, T value) { \
        gantry_fence();                                                                             \
        GANTRY_POKE_(space, Word, pointer, as_##Word(value));                                       \
    }                                                                                               \
    GANTRY_OVERLOAD_ T gantry_atomic_exchange_##suffix(space T *pointer, T value) {                 \
        return as_##T(native##_xchg((space Word *)pointer, as_##Word(value)));                      \
    }

#define GANTRY_NATIVE_ATOMIC_(space, name, T, native)                    \
    GANTRY_OVERLOAD_ T gantry_atomic_##name(space T *pointer, T value) { \
        return native(pointer, value);                                   \
    }
#define GANTRY_UPDATE_(space, name, T, Word, native, result)                             \
    GANTRY_OVERLOAD_ T gantry_atomic_##name(space T *pointer, T value) {                 \
        Word seen = *(volatile space Word *)pointer, expected;                           \
        do {                                                                             \
            T old = as_##T(expected = seen);                                             \
            seen = native##_cmpxchg((space Word *)pointer, expected, as_##Word(result)); \
        } while (seen != expected);                                                      \
        return as_##T(seen);                                                             \
    }

/* Pinned and shared memory lie across PCIe, which carries only add, swap and compare-and-swap. AMD's GPUs drop any
 * other atomic there. */
#define GANTRY_DIRECTLY_(space, name, T, Word, native, result, operation) \
    GANTRY_NATIVE_ATOMIC_(space, name, T, operation)
#ifdef __AMDGCN__
#define GANTRY_GLOBALLY_(space, name, T, Word, native, result, operation) \
    GANTRY_UPDATE_(space, name, T, Word, native, result)
#else
#define GANTRY_GLOBALLY_ GANTRY_DIRECTLY_
#endif

#define GANTRY_INTEGER_ATOMICS_(COMBINE, space, suffix, T, Word, native)                                \
    GANTRY_COMMON_ATOMICS_(space, suffix, T, Word, native)                                              \
    GANTRY_NATIVE_ATOMIC_(space, add_##suffix, T, native##_add)                                         \
    COMBINE(space, min_##suffix, T, Word, native, min(old, value), native##_min)                        \
    COMBINE(space, max_##suffix, T, Word, native, max(old, value), native##_max)                        \
    COMBINE(space, and_##suffix, T, Word, native, (old & value), native##_and)                          \
    COMBINE(space, or_##suffix, T, Word, native, (old | value), native##_or)                            \
    COMBINE(space, xor_##suffix, T, Word, native, (old ^ value), native##_xor)                          \
    GANTRY_OVERLOAD_ T gantry_atomic_sub_##suffix(space T *pointer, T value) {                          \
        return native##_add(pointer, as_##T(0 - as_##Word(value)));                                     \
    }                                                                                                   \
    GANTRY_OVERLOAD_ T gantry_atomic_compare_exchange_##suffix(space T *pointer, T expected, T value) { \
        return native##_cmpxchg(pointer, expected, value);                                              \
    }
#define GANTRY_FLOAT_ATOMICS_(space, suffix, T, Word, native)                  \
    GANTRY_COMMON_ATOMICS_(space, suffix, T, Word, native)                     \
    GANTRY_UPDATE_(space, min_##suffix, T, Word, native, fmin(old, value))     \
    GANTRY_UPDATE_(space, max_##suffix, T, Word, native, fmax(old, value))     \
    GANTRY_OVERLOAD_ T gantry_atomic_sub_##suffix(space T *pointer, T value) { \
        return gantry_atomic_add_##suffix(pointer, -value);                    \
    }

#if GANTRY_PTX_ >= 60
#define GANTRY_GLOBAL_ADD_(suffix, T, Word, native, operand)                      \
    GANTRY_OVERLOAD_ T gantry_atomic_add_##suffix(__global T *pointer, T value) { \
        T old;                                                                    \
        __asm__ volatile("atom.global.add." #suffix " %0, [%1], %2;"              \
                         : "=" operand(old)                                       \
                         : "l"(pointer), operand(value)                           \
                         : "memory");                                             \
        return old;                                                               \
    }
#else
#define GANTRY_GLOBAL_ADD_(suffix, T, Word, native, operand) \
    GANTRY_UPDATE_(__global, add_##suffix, T, Word, native, old + value)
#endif

#define GANTRY_INTEGERS_(suffix, T, Word, native)                                \
    GANTRY_INTEGER_ATOMICS_(GANTRY_GLOBALLY_, __global, suffix, T, Word, native) \
    GANTRY_INTEGER_ATOMICS_(GANTRY_DIRECTLY_, __local, suffix, T, Word, native)
#define GANTRY_FLOATS_(suffix, T, Word, native, operand)                \
    GANTRY_GLOBAL_ADD_(suffix, T, Word, native, operand)                \
    GANTRY_UPDATE_(__local, add_##suffix, T, Word, native, old + value) \
    GANTRY_FLOAT_ATOMICS_(__global, suffix, T, Word, native)            \
    GANTRY_FLOAT_ATOMICS_(__local, suffix, T, Word, native)

GANTRY_INTEGERS_(i32, int, uint, atomic)
GANTRY_INTEGERS_(u32, uint, uint, atomic)
GANTRY_FLOATS_(f32, float, uint, atomic, "f")
#if GANTRY_WIDE_ATOMICS_
GANTRY_INTEGERS_(i64, long, ulong, atom)
GANTRY_INTEGERS_(u64, ulong, ulong, atom)
#ifdef cl_khr_fp64
GANTRY_FLOATS_(f64, double, ulong, atom, "d")
#endif
#endif

#endif
