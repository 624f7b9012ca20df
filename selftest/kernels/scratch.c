/* Kernels that use scratch, and kernels that only seem to. */
#include <gantry/kernel.h>

GANTRY_FUNCTION GANTRY_LOCAL uint32_t *scratch_words(gantry_group_item item) {
    return (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
}

/* Fills all of the scratch, then has other items read it back. Returns how many words this item found right. */
GANTRY_FUNCTION uint32_t fill_and_verify(gantry_group_item item) {
    GANTRY_LOCAL uint32_t *words = scratch_words(item);
    uint32_t count = (uint32_t)gantry_scratch_size(item) / 4, mark = (uint32_t)item.group_id[0] << 20, right = 0;
    for (uint32_t i = item.local_id[0]; i < count; i += item.group_size[0]) words[i] = mark + i;
    gantry_group_barrier(item);
    for (uint32_t i = item.local_id[0]; i < count; i += item.group_size[0])
        right += words[count - 1 - i] == mark + count - 1 - i;
    return (uintptr_t)words % 16 == 0 ? right : 0;
}

/* It reaches scratch only through two helpers. */
GANTRY_KERNEL void exercise_scratch(gantry_group_item item, GANTRY_GLOBAL uint32_t *right_words) {
    gantry_atomic_add_u32(right_words, fill_and_verify(item));
}

/* Neither gantry_scratch(item) nor gantry_grid_barrier(item) counts in a comment, or in dead text. */
GANTRY_KERNEL void neighbour(gantry_group_item item, GANTRY_GLOBAL uint32_t *size_plus_one) {
    /* scratch_words(item)[0] = 1; */
#if 0
    scratch_words(item)[0] = 1;
    gantry_grid_barrier(item);
#endif
    if (item.id[0] == 0) *size_plus_one = (uint32_t)gantry_scratch_size(item) + 1;
}

GANTRY_KERNEL void scratch_if_asked(gantry_group_item item, uint32_t asked, GANTRY_GLOBAL uint32_t *result) {
    gantry_atomic_add_u32(result, asked ? fill_and_verify(item) : 1);
}

/* Each round passes every value on to the item before it, with barriers in a loop. */
GANTRY_KERNEL void rotate_values(gantry_group_item item, uint32_t rounds, GANTRY_GLOBAL uint32_t *results) {
    GANTRY_LOCAL uint32_t *words = scratch_words(item);
    uint32_t value = (uint32_t)item.id[0];
    for (uint32_t i = 0; i < rounds; i++) {
        words[item.local_id[0]] = value;
        gantry_group_barrier(item);
        value = words[(item.local_id[0] + 1) % item.group_size[0]];
        gantry_group_barrier(item);
    }
    results[item.id[0]] = value;
}
