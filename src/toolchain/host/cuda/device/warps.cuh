/* Shuffles, votes and the other operations of a warp. */

namespace gantry_cuda {

inline unsigned lane() {
    return rank() % warpSize;
}

/* Any type that can be copied, 8 bytes at a time. */
template <class T> inline T shuffle(unsigned mask, T value, unsigned source) {
    uint64_t words[(sizeof value + 7) / 8] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (uint64_t &word : words) word = wait_for_warp(GANTRY_CPU_WARP_SHUFFLE, mask, word, source);
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
}

/* A warp is cut into segments of `width` lanes, and these give the lane to read. */
inline unsigned lane_at(unsigned index, unsigned width) {
    return (lane() & -width) | (index & (width - 1));
}
inline unsigned lane_up(unsigned delta, unsigned width) {
    return lane() % width < delta % warpSize ? lane() : lane() - delta % warpSize;
}
inline unsigned lane_down(unsigned delta, unsigned width) {
    return lane() % width + delta % warpSize >= width ? lane() : lane() + delta % warpSize;
}
inline unsigned lane_across(unsigned bits, unsigned width) {
    unsigned other = lane() ^ bits % warpSize;
    return other > (lane() | (width - 1)) ? lane() : other;
}

} // namespace gantry_cuda

inline void __syncwarp(unsigned mask = ~0u) {
    gantry_cuda::wait_for_warp(GANTRY_CPU_WARP_SYNC, mask, 0, 0);
}
inline unsigned __activemask(unsigned line = __builtin_LINE()) {
    return (unsigned)gantry_cuda::wait_for_warp(GANTRY_CPU_WARP_ACTIVE, 0, 0, line);
}
inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return (unsigned)gantry_cuda::wait_for_warp(GANTRY_CPU_WARP_BALLOT, mask, predicate != 0, 0);
}
inline int __any_sync(unsigned mask, int predicate) {
    return __ballot_sync(mask, predicate) != 0;
}
inline int __all_sync(unsigned mask, int predicate) {
    return __ballot_sync(mask, !predicate) == 0;
}
inline int __uni_sync(unsigned mask, int predicate) {
    int any = __any_sync(mask, predicate);
    return __all_sync(mask, predicate) || !any;
}
template <class T> inline unsigned __match_any_sync(unsigned mask, T value) {
    return (unsigned)gantry_cuda::wait_for_warp(GANTRY_CPU_WARP_MATCH, mask, gantry_cuda::bits_as<uint64_t>(value), 0);
}
template <class T> inline unsigned __match_all_sync(unsigned mask, T value, int *all) {
    unsigned present = __ballot_sync(mask, 1);
    *all = __match_any_sync(mask, value) == present;
    return *all ? mask : 0;
}

/* Unary plus promotes what is narrower than an int, as CUDA's overloads do. */
#define GANTRY_CUDA_SHUFFLE_(name, choose)                                                                \
    template <class T> inline auto name(unsigned mask, T value, unsigned operand, int width = warpSize) { \
        return gantry_cuda::shuffle(mask, +value, gantry_cuda::choose(operand, width));                   \
    }
GANTRY_CUDA_SHUFFLE_(__shfl_sync, lane_at)
GANTRY_CUDA_SHUFFLE_(__shfl_up_sync, lane_up)
GANTRY_CUDA_SHUFFLE_(__shfl_down_sync, lane_down)
GANTRY_CUDA_SHUFFLE_(__shfl_xor_sync, lane_across)

namespace gantry_cuda {

/* Combines the values of the lanes in `mask`, from the lowest up. */
template <class T, class Combine> inline T fold(unsigned mask, T value, Combine combine) {
    unsigned left = __ballot_sync(mask, 1);
    T result = shuffle(mask, value, __builtin_ctz(left));
    while (left &= left - 1) result = combine(result, shuffle(mask, value, __builtin_ctz(left)));
    return result;
}

} // namespace gantry_cuda

#define GANTRY_CUDA_REDUCE_(name, result)                                              \
    template <class T> inline auto __reduce_##name##_sync(unsigned mask, T value) {    \
        return gantry_cuda::fold(mask, +value, [](auto a, auto b) { return result; }); \
    }
GANTRY_CUDA_REDUCE_(add, a + b)
GANTRY_CUDA_REDUCE_(min, b < a ? b : a)
GANTRY_CUDA_REDUCE_(max, b > a ? b : a)
GANTRY_CUDA_REDUCE_(and, (a & b))
GANTRY_CUDA_REDUCE_(or, a | b)
GANTRY_CUDA_REDUCE_(xor, a ^ b)
