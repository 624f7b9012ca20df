/* Atomics that are right on pinned and shared memory too. Those lie across PCIe, which carries only an integer's add,
 * swap and compare-and-swap, and most GPUs drop any other atomic without a word. So where a GPU can't carry one out for
 * itself, it becomes a loop of compare-and-swap, as in LLVM 22.
 *
 * Each is an overload of HIP's own function, which `enable_if` makes the better match. */
namespace gantry_bus {

enum { group = __HIP_MEMORY_SCOPE_WORKGROUP, device = __HIP_MEMORY_SCOPE_AGENT, system = __HIP_MEMORY_SCOPE_SYSTEM };

#if defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__) || defined(__GFX12__)
#define GANTRY_WIDEST_SCOPE_ gantry_bus::device
#else
#define GANTRY_WIDEST_SCOPE_ gantry_bus::group
#endif

template <int scope> static __device__ __forceinline__ bool has_instruction(const void *pointer) {
    return scope <= GANTRY_WIDEST_SCOPE_ || __builtin_amdgcn_is_shared(pointer);
}

/* Where nothing would change, as for most minima, the load alone stands for the update. */
template <int scope, typename Word, typename T, typename Combine>
static __device__ __forceinline__ T update(T *pointer, Combine combine) {
    Word seen = __hip_atomic_load((Word *)pointer, __ATOMIC_RELAXED, scope), wanted;
    do {
        wanted = __builtin_bit_cast(Word, (T)combine(__builtin_bit_cast(T, seen)));
    } while (wanted != seen && !__hip_atomic_compare_exchange_strong((Word *)pointer, &seen, wanted, __ATOMIC_RELAXED,
                                                                     __ATOMIC_RELAXED, scope));
    return __builtin_bit_cast(T, seen);
}

} // namespace gantry_bus

#define GANTRY_BUS_ATOMIC_(name, scope, T, Word, instruction, result)                                    \
    static __device__ __forceinline__ T name(T *pointer, T value) __attribute__((enable_if(true, ""))) { \
        if (gantry_bus::has_instruction<gantry_bus::scope>(pointer)) return instruction;                 \
        return gantry_bus::update<gantry_bus::scope, Word>(pointer, [=](T old) { return result; });      \
    }
#define GANTRY_BUS_FETCH_(name, scope, T, Word, fetch, result) \
    GANTRY_BUS_ATOMIC_(name, scope, T, Word,                   \
                       __hip_atomic_##fetch(pointer, value, __ATOMIC_RELAXED, gantry_bus::scope), result)
#define GANTRY_BUS_SCOPES_(name, ...) \
    GANTRY_BUS_FETCH_(name, device, __VA_ARGS__) GANTRY_BUS_FETCH_(name##_system, system, __VA_ARGS__)
#define GANTRY_BUS_INTEGERS_(T)                                               \
    GANTRY_BUS_SCOPES_(atomicAnd, T, T, fetch_and, (old & value))             \
    GANTRY_BUS_SCOPES_(atomicOr, T, T, fetch_or, (old | value))               \
    GANTRY_BUS_SCOPES_(atomicXor, T, T, fetch_xor, (old ^ value))             \
    GANTRY_BUS_SCOPES_(atomicMin, T, T, fetch_min, value < old ? value : old) \
    GANTRY_BUS_SCOPES_(atomicMax, T, T, fetch_max, value > old ? value : old)

GANTRY_BUS_INTEGERS_(int)
GANTRY_BUS_INTEGERS_(unsigned)
GANTRY_BUS_INTEGERS_(long long)
GANTRY_BUS_INTEGERS_(unsigned long)
GANTRY_BUS_INTEGERS_(unsigned long long)
GANTRY_BUS_ATOMIC_(atomicInc, device, unsigned, unsigned,
                   __builtin_amdgcn_atomic_inc32(pointer, value, __ATOMIC_RELAXED, "agent"), old >= value ? 0 : old + 1)
GANTRY_BUS_ATOMIC_(atomicDec, device, unsigned, unsigned,
                   __builtin_amdgcn_atomic_dec32(pointer, value, __ATOMIC_RELAXED, "agent"),
                   old == 0 || old > value ? value : old - 1)

/* With -munsafe-fp-atomics, the user vouches for the memory. */
#ifndef __AMDGCN_UNSAFE_FP_ATOMICS__
GANTRY_BUS_SCOPES_(atomicAdd, float, unsigned, fetch_add, old + value)
GANTRY_BUS_SCOPES_(atomicAdd, double, unsigned long long, fetch_add, old + value)
#endif
