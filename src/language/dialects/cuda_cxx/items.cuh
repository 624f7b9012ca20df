/* Turning the hardware's indices into items, for each kind of entry point. `run` calls the user's kernel.
 *
 * A launch may start before the last one has ended, so it waits until that one's writes are visible. What is done
 * before the wait costs nothing, so it comes last. Every launch has an item that gets that far. */

/* HIP's indices are calls, and an assumption that makes one is ignored. */
GANTRY_INLINE_ void gantry_assume_group_size(uint32_t x, uint32_t y, uint32_t z) {
    if (x == 0) return;
    const uint32_t size[3] = {blockDim.x, blockDim.y, blockDim.z}, id[3] = {threadIdx.x, threadIdx.y, threadIdx.z};
    __builtin_assume(size[0] == x && size[1] == y && size[2] == z);
    __builtin_assume(id[0] < x && id[1] < y && id[2] < z);
}

/* The wait stays outside the loop, or the compiler could lift the kernel's loads over it. */
template <typename Run> GANTRY_INLINE_ void gantry_each_index(uint32_t index, uint32_t end, uint32_t step, Run run) {
    if (index >= end) return;
    gantry_follow_predecessor();
#pragma unroll 1
    for (; index < end; index += step) run(index);
}

/* A thread runs items that are a group's width apart, so that each of a sub-group's accesses stays contiguous. */
template <typename Run> GANTRY_INLINE_ void gantry_range_line(const gantry_launch_header &launch, Run run) {
    uint32_t size = (uint32_t)launch.size[0], first = blockIdx.x * launch.items_per_thread * blockDim.x;
    uint32_t end = min(size, first + launch.items_per_thread * blockDim.x);
    gantry_each_index(first + threadIdx.x, end, blockDim.x, [&](uint32_t x) {
        run(gantry_item{{(uint32_t)launch.offset[0] + x, 0, 0}, {size, 1, 1}});
    });
}

GANTRY_INLINE_ gantry_item gantry_narrow_item(const gantry_launch_header &launch, uint32_t x, uint32_t y, uint32_t z) {
    return {{(uint32_t)launch.offset[0] + x, (uint32_t)launch.offset[1] + y, (uint32_t)launch.offset[2] + z},
            {(uint32_t)launch.size[0], (uint32_t)launch.size[1], (uint32_t)launch.size[2]}};
}

template <typename Run> GANTRY_INLINE_ void gantry_range_direct(const gantry_launch_header &launch, Run run) {
    uint32_t x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    uint32_t z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= (uint32_t)launch.size[0] || y >= (uint32_t)launch.size[1] || z >= (uint32_t)launch.size[2]) return;
    gantry_follow_predecessor();
    run(gantry_narrow_item(launch, x, y, z));
}

template <typename Run> GANTRY_INLINE_ void gantry_range_rows(const gantry_launch_header &launch, Run run) {
    uint32_t width = (uint32_t)launch.size[0], height = (uint32_t)launch.size[1], depth = (uint32_t)launch.size[2];
    uint32_t x = blockIdx.x * blockDim.x + threadIdx.x, z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= width || z >= depth) return;
    uint32_t first = blockIdx.y * launch.items_per_thread * blockDim.y;
    uint32_t end = min(height, first + launch.items_per_thread * blockDim.y);
    gantry_each_index(first + threadIdx.y, end, blockDim.y,
                      [&](uint32_t y) { run(gantry_narrow_item(launch, x, y, z)); });
}

GANTRY_INLINE_ void gantry_unfold(const gantry_launch_header &launch, uint64_t group[3]) {
    group[0] = launch.first_group + blockIdx.x;
    group[1] = group[2] = 0;
#pragma unroll
    for (int d = 0; d < 2; d++) {
        if (group[d] < launch.group_count[d]) break;
        group[d + 1] = group[d] / launch.group_count[d];
        group[d] -= group[d + 1] * launch.group_count[d];
    }
}

/* Bounds are compared as what is left of the range, since a masked item's index could pass 2^64. */
template <typename Run> GANTRY_INLINE_ void gantry_range_folded(const gantry_launch_header &launch, Run run) {
    uint64_t group[3];
    gantry_unfold(launch, group);
    uint32_t span = launch.items_per_thread * blockDim.x;
    uint64_t x = group[0] * span, y = group[1] * blockDim.y, z = group[2] * blockDim.z;
    if (x >= launch.size[0] || threadIdx.y >= launch.size[1] - y || threadIdx.z >= launch.size[2] - z) return;
    uint32_t end = (uint32_t)min((uint64_t)span, launch.size[0] - x);
    gantry_each_index(threadIdx.x, end, blockDim.x, [&](uint32_t i) {
        run(gantry_item{
            {launch.offset[0] + x + i, launch.offset[1] + y + threadIdx.y, launch.offset[2] + z + threadIdx.z},
            {launch.size[0], launch.size[1], launch.size[2]}});
    });
}

template <typename Run>
GANTRY_INLINE_ void gantry_run_group(const gantry_launch_header &launch, const uint64_t group[3], bool folded,
                                     Run run) {
    gantry_item_state state = {(char *)launch.grid_state, folded, launch.barrier_method == GANTRY_BARRIER_TREE};
    gantry_group_item item = {.local_id = {threadIdx.x, threadIdx.y, threadIdx.z},
                              .group_size = {blockDim.x, blockDim.y, blockDim.z},
                              .gantry_state_ = &state,
                              .gantry_scratch_bytes_ = launch.scratch_bytes};
#pragma unroll
    for (int d = 0; d < 3; d++) {
        item.id[d] = launch.offset[d] + group[d] * item.group_size[d] + item.local_id[d];
        item.size[d] = launch.size[d];
        item.group_id[d] = group[d];
        item.group_count[d] = launch.group_count[d];
    }
    gantry_follow_predecessor();
    run(item);
}

template <typename Run> GANTRY_INLINE_ void gantry_group_direct(const gantry_launch_header &launch, Run run) {
    const uint64_t group[3] = {blockIdx.x, blockIdx.y, blockIdx.z};
    gantry_run_group(launch, group, false, run);
}

template <typename Run> GANTRY_INLINE_ void gantry_group_folded(const gantry_launch_header &launch, Run run) {
    uint64_t group[3];
    gantry_unfold(launch, group);
    gantry_run_group(launch, group, true, run);
}

/* The user's names hide the vendor's many built-in ones, such as float4 and norm, instead of clashing with them. */
namespace gantry_user {
