/* What C has and NVRTC lacks, and the parts of the kernel language that need no help from other items. */

#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define _Bool bool
#define restrict __restrict__
#define INFINITY __INFINITY__
#define HUGE_VALF __INFINITY__
#define HUGE_VAL ((double)__INFINITY__)
#define NAN __NAN__
#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif

#define GANTRY_INLINE_ static __device__ __forceinline__

/* What an item remembers between calls. Its address never leaves the kernel, so it ends up in registers. */
struct gantry_item_state {
    char *grid;                     /* the launch's grid state; null unless it is cooperative */
    bool folded;                    /* a constant of the entry point */
    bool tree;                      /* the grid barrier's method */
    uint32_t group_half, grid_half; /* each reduction uses the other half of its buffer than the last did */
};

extern __shared__ __align__(128) unsigned char gantry_scratch_memory[];

GANTRY_FUNCTION void *gantry_scratch(gantry_group_item) {
    return gantry_scratch_memory;
}

GANTRY_FUNCTION uint64_t gantry_scratch_size(gantry_group_item item) {
    return item.gantry_scratch_bytes_;
}

/* An item's place in its group, and the group's size, counting dimension 0 fastest. */
GANTRY_INLINE_ uint32_t gantry_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

GANTRY_INLINE_ uint32_t gantry_items() {
    return blockDim.x * blockDim.y * blockDim.z;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_size(gantry_group_item) {
    return 32;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_count(gantry_group_item) {
    return (gantry_items() + 31) / 32;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_id(gantry_group_item) {
    return gantry_rank() / 32;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_lane(gantry_group_item) {
    return gantry_rank() % 32;
}
