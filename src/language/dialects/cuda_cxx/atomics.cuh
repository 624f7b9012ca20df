/* Atomics. The addresses are generic, so each works on global memory and on scratch. */
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_ATOMICS_

template <typename To, typename From> GANTRY_INLINE_ To gantry_bits(From from) {
    return __builtin_bit_cast(To, from);
}

/* The hardware has no floating-point minimum or maximum. */
template <typename Word, typename T, typename Combine> GANTRY_INLINE_ T gantry_update(T *pointer, Combine combine) {
    Word seen = *(volatile Word *)pointer, expected;
    do {
        expected = seen;
        seen = atomicCAS((Word *)pointer, expected, gantry_bits<Word>(combine(gantry_bits<T>(expected))));
    } while (seen != expected);
    return gantry_bits<T>(seen);
}

/* `Word` is the unsigned type of T's size, and `Ordered` the type that the vendor compares T as. */
#define GANTRY_ATOMIC_(name, suffix, T, result)                              \
    GANTRY_FUNCTION T gantry_atomic_##name##_##suffix(T *pointer, T value) { \
        return result;                                                       \
    }
#define GANTRY_COMMON_ATOMICS_(suffix, T, Word)                              \
    GANTRY_FUNCTION T gantry_atomic_load_##suffix(const T *pointer) {        \
        return gantry_bits<T>(gantry_load_acquire((const Word *)pointer));   \
    }                                                                        \
    GANTRY_FUNCTION void gantry_atomic_store_##suffix(T *pointer, T value) { \
        gantry_store_release((Word *)pointer, gantry_bits<Word>(value));     \
    }                                                                        \
    GANTRY_ATOMIC_(exchange, suffix, T, gantry_bits<T>(atomicExch((Word *)pointer, gantry_bits<Word>(value))))
#define GANTRY_INTEGER_ATOMICS_(suffix, T, Word, Ordered)                                        \
    GANTRY_COMMON_ATOMICS_(suffix, T, Word)                                                      \
    GANTRY_ATOMIC_(add, suffix, T, (T)atomicAdd((Word *)pointer, (Word)value))                   \
    GANTRY_ATOMIC_(sub, suffix, T, (T)atomicAdd((Word *)pointer, 0 - (Word)value))               \
    GANTRY_ATOMIC_(min, suffix, T, (T)atomicMin((Ordered *)pointer, (Ordered)value))             \
    GANTRY_ATOMIC_(max, suffix, T, (T)atomicMax((Ordered *)pointer, (Ordered)value))             \
    GANTRY_ATOMIC_(and, suffix, T, (T)atomicAnd((Word *)pointer, (Word)value))                   \
    GANTRY_ATOMIC_(or, suffix, T, (T)atomicOr((Word *)pointer, (Word)value))                     \
    GANTRY_ATOMIC_(xor, suffix, T, (T)atomicXor((Word *)pointer, (Word)value))                   \
    GANTRY_FUNCTION T gantry_atomic_compare_exchange_##suffix(T *pointer, T expected, T value) { \
        return (T)atomicCAS((Word *)pointer, (Word)expected, (Word)value);                       \
    }
#define GANTRY_FLOAT_ATOMICS_(suffix, T, Word)                                                            \
    GANTRY_COMMON_ATOMICS_(suffix, T, Word)                                                               \
    GANTRY_ATOMIC_(add, suffix, T, atomicAdd(pointer, value))                                             \
    GANTRY_ATOMIC_(sub, suffix, T, atomicAdd(pointer, -value))                                            \
    GANTRY_ATOMIC_(min, suffix, T, gantry_update<Word>(pointer, [=](T old) { return fmin(old, value); })) \
    GANTRY_ATOMIC_(max, suffix, T, gantry_update<Word>(pointer, [=](T old) { return fmax(old, value); }))

GANTRY_INTEGER_ATOMICS_(i32, int32_t, unsigned, int)
GANTRY_INTEGER_ATOMICS_(u32, uint32_t, unsigned, unsigned)
GANTRY_INTEGER_ATOMICS_(i64, int64_t, unsigned long long, long long)
GANTRY_INTEGER_ATOMICS_(u64, uint64_t, unsigned long long, unsigned long long)
GANTRY_FLOAT_ATOMICS_(f32, float, unsigned)
GANTRY_FLOAT_ATOMICS_(f64, double, unsigned long long)

#endif
