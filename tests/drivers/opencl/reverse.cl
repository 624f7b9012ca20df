__kernel void reverse(__global uint *data, __local uint *tile) {
    size_t own = get_local_id(0);
    tile[own] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - own];
}
