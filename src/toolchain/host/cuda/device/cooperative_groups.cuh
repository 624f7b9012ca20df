/* Stands in for <cooperative_groups.h>, and for its reduce.h and scan.h. */
#pragma GCC system_header
#line 1 "<cooperative_groups.h>"
#ifndef GANTRY_CUDA_COOPERATIVE_GROUPS_
#define GANTRY_CUDA_COOPERATIVE_GROUPS_

/* clang-format off */
namespace cooperative_groups {

/* Some lanes of the caller's warp, or with no lanes the whole block. */
class thread_group {
  public:
    explicit thread_group(unsigned lanes) : lanes(lanes) {}
    void sync() const { lanes ? __syncwarp(lanes) : __syncthreads(); }
    unsigned thread_rank() const { return lanes ? __popc(lanes & ((1u << gantry_cuda::lane()) - 1)) : gantry_cuda::rank(); }
    unsigned num_threads() const { return lanes ? __popc(lanes) : blockDim.x * blockDim.y * blockDim.z; }
    unsigned size() const { return num_threads(); }

    unsigned lanes;
};

class thread_block : public thread_group {
  public:
    thread_block() : thread_group(0) {}
    static void sync() { __syncthreads(); }
    static unsigned thread_rank() { return gantry_cuda::rank(); }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

/* Not a thread_group, or every kernel that synchronises one of those would seem to have a grid barrier. */
class grid_group {
  public:
    void sync() const { gantry_cuda_grid_barrier_(); }
    GANTRY_CUDA_UNCHECKED_ bool is_valid() const { return gantry_cpu_library_.running(nullptr)->grid->cooperative; }
    static unsigned long long block_rank() { return blockIdx.x + gridDim.x * (blockIdx.y + 1ull * gridDim.y * blockIdx.z); }
    static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static unsigned long long size() { return num_threads(); }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
};

/* Its operations count in ranks, not in lanes. */
class coalesced_group : public thread_group {
  public:
    explicit coalesced_group(unsigned lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
        : thread_group(lanes), meta_rank(meta_rank), meta_size(meta_size) {}
    unsigned meta_group_rank() const { return meta_rank; }
    unsigned meta_group_size() const { return meta_size; }
    template <class T> T shfl(T value, unsigned rank) const { return from(value, rank % size()); }
    template <class T> T shfl_up(T value, unsigned delta) const { return from(value, thread_rank() - delta); }
    template <class T> T shfl_down(T value, unsigned delta) const { return from(value, thread_rank() + delta); }
    int any(int predicate) const { return __any_sync(lanes, predicate); }
    int all(int predicate) const { return __all_sync(lanes, predicate); }
    unsigned ballot(int predicate) const { return ranks_of(__ballot_sync(lanes, predicate)); }
    template <class T> unsigned match_any(T value) const { return ranks_of(__match_any_sync(lanes, value)); }
    template <class T> unsigned match_all(T value, int &all) const { return ranks_of(__match_all_sync(lanes, value, &all)); }

  protected:
    /* A rank that doesn't exist gives the caller's own value. */
    template <class T> T from(T value, unsigned rank) const {
        unsigned left = lanes;
        for (; rank && left; rank--) left &= left - 1;
        return gantry_cuda::shuffle(lanes, value, left ? __builtin_ctz(left) : gantry_cuda::lane());
    }

  private:
    unsigned ranks_of(unsigned chosen) const {
        unsigned ranks = 0;
        for (unsigned left = lanes, rank = 0; left; left &= left - 1, rank++) ranks |= (chosen & left & -left ? 1u : 0u) << rank;
        return ranks;
    }

    unsigned meta_rank, meta_size;
};

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public coalesced_group {
    static_assert(Size && Size <= 32 && !(Size & (Size - 1)), "on the CPU, a tile has 1, 2, 4, 8, 16 or 32 threads");

  public:
    explicit thread_block_tile(const thread_group &parent)
        : coalesced_group(~0u >> (32 - Size) << (gantry_cuda::lane() & -Size), parent.thread_rank() / Size,
                          (parent.size() + Size - 1) / Size) {}
    static unsigned thread_rank() { return gantry_cuda::rank() % Size; }
    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    template <class T> T shfl_xor(T value, unsigned bits) const { return from(value, thread_rank() ^ bits); }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
  public:
    explicit thread_block_tile(const thread_group &parent) : thread_block_tile<Size, void>(parent) {}
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_group(1u << gantry_cuda::lane())); }
inline coalesced_group coalesced_threads(unsigned line = __builtin_LINE()) { return coalesced_group(__activemask(line)); }

template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size, Parent>(parent);
}

inline coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
    if (!size || size > 32 || size & (size - 1)) gantry_cuda::fault("asked for a tile that is not of 1, 2, 4, 8, 16 or 32 threads");
    unsigned tile = parent.thread_rank() / size, lanes = 0, left = parent.lanes ? parent.lanes : ~0u;
    for (unsigned rank = parent.lanes ? 0 : gantry_cuda::rank() & -32u; left && rank < parent.size(); rank++, left &= left - 1)
        if (rank / size == tile) lanes |= left & -left;
    return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

template <class Label> coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    return coalesced_group(__match_any_sync(parent.lanes, label));
}
inline coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
    return coalesced_group(__match_any_sync(parent.lanes, predicate), predicate, 2);
}

template <class Group> void sync(const Group &group) { group.sync(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

template <class T> struct plus { T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct bit_and { T operator()(T a, T b) const { return a & b; } };
template <class T> struct bit_or { T operator()(T a, T b) const { return a | b; } };
template <class T> struct bit_xor { T operator()(T a, T b) const { return a ^ b; } };
/* clang-format on */

template <class T, class Combine = plus<T>>
T inclusive_scan(const coalesced_group &group, T value, Combine combine = {}) {
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        T earlier = group.shfl_up(value, delta);
        if (group.thread_rank() >= delta) value = combine(value, earlier);
    }
    return value;
}

template <class T, class Combine = plus<T>>
T exclusive_scan(const coalesced_group &group, T value, Combine combine = {}) {
    T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? earlier : T{};
}

template <class T, class Combine> T reduce(const coalesced_group &group, T value, Combine combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

/* In the GPU's order, so that sums of floats have the same bits. */
template <unsigned Size, class Parent, class T, class Combine>
T reduce(const thread_block_tile<Size, Parent> &tile, T value, Combine combine) {
    for (unsigned bits = Size / 2; bits; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
    return value;
}

} // namespace cooperative_groups

#endif
