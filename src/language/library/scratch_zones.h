/* Red zones round a group's scratch; language/guarded.h describes their use. The launch's scratch holds them too.
 *
 * They are painted before the kernel starts, where every item can still be made to wait. No item can be made to wait
 * afterwards, since some may have returned while others go on to a barrier. So each item looks as it leaves, and it is
 * sure to see at least its own writes. */

#define GANTRY_ZONE_WORDS_ (GANTRY_SCRATCH_ZONE_BYTES / 4u)
#define GANTRY_ZONE_WORD_ (GANTRY_ZONE_PAINT * 0x01010101u)

/* The zone before the scratch comes first. The one after it starts with the word in which the scratch ends. */
GANTRY_FUNCTION GANTRY_LOCAL uint32_t *gantry_zone_word_(gantry_group_item gantry_own, uint32_t gantry_index) {
    GANTRY_LOCAL uint32_t *gantry_words = (GANTRY_LOCAL uint32_t *)gantry_scratch(gantry_own) - GANTRY_ZONE_WORDS_;
    return gantry_words + gantry_index + (gantry_index < GANTRY_ZONE_WORDS_ ? 0 : gantry_own.gantry_scratch_bytes_ / 4);
}

/* Gives the item as the kernel is to see it. */
GANTRY_KERNEL gantry_group_item gantry_paint_zones_(gantry_group_item gantry_own) {
    /* CUDA's scratch is at a fixed address, which GANTRY_SCRATCH_OFFSET_ moves. */
    if (gantry_own.gantry_scratch_)
        gantry_own.gantry_scratch_ = (GANTRY_LOCAL char *)gantry_own.gantry_scratch_ + GANTRY_SCRATCH_ZONE_BYTES;
    gantry_own.gantry_scratch_bytes_ -= 2 * GANTRY_SCRATCH_ZONE_BYTES;
    uint32_t gantry_width = gantry_own.group_size[0], gantry_height = gantry_own.group_size[1];
    uint32_t gantry_index =
        gantry_own.local_id[0] + gantry_width * (gantry_own.local_id[1] + gantry_height * gantry_own.local_id[2]);
    for (; gantry_index < 2 * GANTRY_ZONE_WORDS_;
         gantry_index += gantry_width * gantry_height * gantry_own.group_size[2])
        *gantry_zone_word_(gantry_own, gantry_index) = GANTRY_ZONE_WORD_;
    gantry_group_barrier(gantry_own);
    return gantry_own;
}

/* The first item to come here describes the damage, on the side after the scratch if both have some. */
GANTRY_KERNEL void gantry_record_damage_(gantry_group_item gantry_own, GANTRY_GLOBAL gantry_finding *gantry_found) {
    if (!gantry_found || gantry_atomic_exchange_u32(&gantry_found->kind, GANTRY_FINDING_OUTSIDE_SCRATCH)) return;
    GANTRY_LOCAL uint8_t *gantry_bytes = (GANTRY_LOCAL uint8_t *)gantry_scratch(gantry_own);
    int32_t gantry_size = (int32_t)gantry_own.gantry_scratch_bytes_, gantry_first = 0, gantry_count = 0;
    for (int32_t gantry_at = -GANTRY_SCRATCH_ZONE_BYTES; gantry_at < gantry_size / 4 * 4 + GANTRY_SCRATCH_ZONE_BYTES;
         gantry_at = gantry_at == -1 ? gantry_size : gantry_at + 1) {
        if (gantry_bytes[gantry_at] == GANTRY_ZONE_PAINT) continue;
        if (!gantry_count || (gantry_first < 0 && gantry_at >= 0)) gantry_first = gantry_at;
        gantry_count = gantry_at - gantry_first + 1;
    }
    gantry_found->address = (uint64_t)(int64_t)gantry_first;
    gantry_found->bytes = (uint32_t)gantry_count;
    gantry_found->group[0] = gantry_own.group_id[0];
    gantry_found->group[1] = gantry_own.group_id[1];
    gantry_found->group[2] = gantry_own.group_id[2];
}

GANTRY_KERNEL void gantry_inspect_zones_(gantry_group_item gantry_own, GANTRY_GLOBAL gantry_finding *gantry_found) {
    uint32_t gantry_index = 0, gantry_step = 1, gantry_damage = 0;
#ifdef __CUDA_ARCH__ /* Lanes that leave together share the work. */
    uint32_t gantry_lanes = __activemask();
    __syncwarp(gantry_lanes);
    gantry_index = __popc(gantry_lanes & ((1u << gantry_sub_group_lane(gantry_own)) - 1));
    gantry_step = __popc(gantry_lanes);
#endif
    for (; gantry_index < GANTRY_ZONE_WORDS_; gantry_index += gantry_step) {
        uint32_t gantry_after = *gantry_zone_word_(gantry_own, GANTRY_ZONE_WORDS_ + gantry_index) ^ GANTRY_ZONE_WORD_;
        gantry_damage |= gantry_after >> (gantry_index ? 0 : gantry_own.gantry_scratch_bytes_ % 4 * 8);
        gantry_damage |= *gantry_zone_word_(gantry_own, gantry_index) ^ GANTRY_ZONE_WORD_;
    }
    if (gantry_damage) gantry_record_damage_(gantry_own, gantry_found);
}
