__kernel void reverse(__global uint *data, __local uint *tile) {
    size_t own = get_local_id(0);
    tile[own] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - own];
}

#ifdef __SPIR__
void __attribute__((overloadable)) __spirv_ControlBarrier(int execution_scope, int memory_scope, int semantics);

__kernel void meet(void) {
    enum { DEVICE = 1, ORDERS_GLOBAL_MEMORY = 0x210 };
    __spirv_ControlBarrier(DEVICE, DEVICE, ORDERS_GLOBAL_MEMORY);
}
#endif
