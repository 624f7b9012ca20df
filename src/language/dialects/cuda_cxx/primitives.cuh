/* What CUDA and HIP spell alike. Addresses are generic, so each atomic works on global memory and on scratch. */

GANTRY_INLINE_ void *gantry_scratch(gantry_group_item) {
    return gantry_scratch_memory + GANTRY_SCRATCH_OFFSET_;
}

/* What an entry point assumes of its group's size doesn't reach a later reading of the hardware's. */
GANTRY_INLINE_ uint32_t gantry_rank(gantry_group_item item) {
    return GANTRY_STATE_(item)->rank;
}

GANTRY_INLINE_ uint32_t gantry_items(gantry_group_item item) {
    return GANTRY_STATE_(item)->items;
}

GANTRY_INLINE_ void gantry_group_barrier(gantry_group_item) {
    __syncthreads();
}

GANTRY_INLINE_ gantry_partial_row *gantry_group_memory(gantry_group_item) {
    __shared__ gantry_partial_row memory[GANTRY_GROUP_REDUCTION_LOCAL_BYTES / sizeof(gantry_partial_row)];
    return memory;
}

GANTRY_INLINE_ gantry_partial_row *gantry_grid_memory(gantry_group_item) {
    __shared__ gantry_partial_row memory[GANTRY_GRID_REDUCTION_LOCAL_BYTES / sizeof(gantry_partial_row)];
    return memory;
}

GANTRY_INLINE_ T gantry_atomic_exchange_T(T *pointer, T value) {
    return gantry_from_bits_T(atomicExch((gantry_vendor_W *)pointer, (gantry_vendor_W)gantry_bits_T(value)));
}

GANTRY_INLINE_ T gantry_atomic_compare_exchange_I(T *pointer, T expected, T value) {
    return (T)atomicCAS((gantry_vendor_W *)pointer, (gantry_vendor_W)expected, (gantry_vendor_W)value);
}

GANTRY_INLINE_ T gantry_atomic_min_I(T *pointer, T value) {
    return (T)atomicMin((gantry_vendor_T *)pointer, (gantry_vendor_T)value);
}

GANTRY_INLINE_ T gantry_atomic_max_I(T *pointer, T value) {
    return (T)atomicMax((gantry_vendor_T *)pointer, (gantry_vendor_T)value);
}

GANTRY_INLINE_ T gantry_atomic_OP_I(T *pointer, T value) {
    return (T)GANTRY_ATOMIC_OP_((gantry_vendor_W *)pointer, (gantry_vendor_W)value);
}

GANTRY_INLINE_ T gantry_atomic_add_F(T *pointer, T value) {
    return atomicAdd(pointer, value);
}

GANTRY_INLINE_ void gantry_release_to_host() {
    __threadfence_system();
}
