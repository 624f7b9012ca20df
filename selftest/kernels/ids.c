/* Kernels that show which items ran, and what each saw. */
#include <gantry/kernel.h>

/* The ids that the host expects. */
typedef struct box {
    uint64_t offset[3];
    uint64_t size[3];
} box;

/* `visits` has a counter for each expected item, and one more for items that see anything unexpected. */
GANTRY_FUNCTION void visit(box expected, uint64_t x, uint64_t y, uint64_t z, bool consistent,
                           GANTRY_GLOBAL uint32_t *visits) {
    x -= expected.offset[0];
    y -= expected.offset[1];
    z -= expected.offset[2];
    uint64_t width = expected.size[0], height = expected.size[1], depth = expected.size[2];
    bool inside = consistent && x < width && y < height && z < depth;
    gantry_atomic_add_u32(&visits[inside ? x + width * (y + height * z) : width * height * depth], 1);
}

GANTRY_KERNEL void visit_range(gantry_item item, box expected, GANTRY_GLOBAL uint32_t *visits) {
    bool consistent = true;
    for (int d = 0; d < 3; d++) consistent = consistent && item.size[d] == expected.size[d];
    visit(expected, item.id[0], item.id[1], item.id[2], consistent, visits);
}

GANTRY_KERNEL void visit_groups(gantry_group_item item, box expected, GANTRY_GLOBAL uint32_t *visits) {
    bool consistent = true;
    for (int d = 0; d < 3; d++) {
        consistent = consistent && item.size[d] == expected.size[d] && item.local_id[d] < item.group_size[d] &&
                     item.group_count[d] * item.group_size[d] == item.size[d] &&
                     item.id[d] == expected.offset[d] + item.group_id[d] * item.group_size[d] + item.local_id[d];
    }
    visit(expected, item.id[0], item.id[1], item.id[2], consistent, visits);
}

/* For ranges too large to count: only the items from `first` on write, each its own id. */
GANTRY_KERNEL void last_of_range(gantry_item item, uint64_t first, GANTRY_GLOBAL uint64_t *ids) {
    if (item.id[0] >= first) ids[item.id[0] - first] = item.id[0];
}

GANTRY_KERNEL void last_of_groups(gantry_group_item item, uint64_t first, GANTRY_GLOBAL uint64_t *ids) {
    if (item.id[0] >= first) ids[item.id[0] - first] = item.id[0];
}

/* The first item writes the group size and the group count. */
GANTRY_FUNCTION void write_shape(gantry_group_item item, GANTRY_GLOBAL uint64_t *shape) {
    for (int d = 0; d < 3; d++)
        if (item.group_id[d] != 0 || item.local_id[d] != 0) return;
    for (int d = 0; d < 3; d++) {
        shape[d] = item.group_size[d];
        shape[3 + d] = item.group_count[d];
    }
}

GANTRY_KERNEL void any_shape(gantry_group_item item, GANTRY_GLOBAL uint64_t *shape) {
    write_shape(item, shape);
}

GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(64) void requires_64(gantry_group_item item, GANTRY_GLOBAL uint64_t *shape) {
    write_shape(item, shape);
}

GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(4, 3, 2) void requires_4x3x2(gantry_group_item item,
                                                                      GANTRY_GLOBAL uint64_t *shape) {
    write_shape(item, shape);
}

GANTRY_KERNEL GANTRY_MAX_GROUP_ITEMS(256) void at_most_256(gantry_group_item item, GANTRY_GLOBAL uint64_t *shape) {
    write_shape(item, shape);
}
