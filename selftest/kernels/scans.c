/* Scans, votes, broadcasts and shuffles by a distance. The groups lie along dimension 0. */
#include <gantry/kernel.h>

GANTRY_FUNCTION uint32_t group_items(gantry_group_item item) {
    return item.group_size[0] * item.group_size[1] * item.group_size[2];
}

GANTRY_FUNCTION uint64_t place(gantry_group_item item) {
    return item.group_id[0] * group_items(item) + gantry_sub_group_id(item) * gantry_sub_group_size(item) +
           gantry_sub_group_lane(item);
}

/* `results` holds one array after another, each with an entry for every item. */
#define RECORD(call) results[place(item)] = call, results += item.group_count[0] * group_items(item)
#define SCANS(name) RECORD(name##_add(item, value)), RECORD(name##_min(item, value)), RECORD(name##_max(item, value))

#define KERNEL(name, T, marks)                                                                                      \
    GANTRY_KERNEL marks void name(gantry_group_item item, const T *values, uint32_t n, uint32_t rank, T *results) { \
        T value = values[place(item)];                                                                              \
        SCANS(gantry_sub_group_scan), SCANS(gantry_sub_group_exclusive_scan);                                       \
        SCANS(gantry_group_scan), SCANS(gantry_group_exclusive_scan);                                               \
        RECORD(gantry_sub_group_shuffle_up(item, value, n));                                                        \
        RECORD(gantry_sub_group_shuffle_down(item, value, n));                                                      \
        RECORD(gantry_sub_group_shuffle_xor(item, value, n));                                                       \
        RECORD(gantry_group_broadcast(item, value, rank));                                                          \
    }

#ifdef DOUBLES
KERNEL(scan_f64, double, )
#elif defined(LANES)
KERNEL(scan_in_1, int32_t, GANTRY_REQUIRED_SUB_GROUP_SIZE(1))
KERNEL(scan_in_16, int32_t, GANTRY_REQUIRED_SUB_GROUP_SIZE(16))
KERNEL(scan_in_32, int32_t, GANTRY_REQUIRED_SUB_GROUP_SIZE(32))
KERNEL(scan_in_64, int32_t, GANTRY_REQUIRED_SUB_GROUP_SIZE(64))

GANTRY_KERNEL void tell_sizes(gantry_group_item item, uint32_t *results) {
    GANTRY_LOCAL char lanes[GANTRY_SUB_GROUP_SIZE];
    results[0] = sizeof lanes;
    results[1] = gantry_sub_group_size(item);
#if GANTRY_SUB_GROUP_SIZE > 1
    results[2] = 1;
#endif
}
#else
KERNEL(scan_i32, int32_t, )
KERNEL(scan_u32, uint32_t, )
KERNEL(scan_i64, int64_t, )
KERNEL(scan_u64, uint64_t, )
KERNEL(scan_f32, float, )
KERNEL(scan_in_known_groups, int32_t, GANTRY_REQUIRED_GROUP_SIZE(64, 4))

GANTRY_KERNEL void vote(gantry_group_item item, const uint32_t *votes, uint64_t *results) {
    uint32_t own = votes[place(item)];
    RECORD(gantry_sub_group_ballot(item, own));
    RECORD(gantry_sub_group_any(item, own)), RECORD(gantry_sub_group_all(item, own));
    RECORD(gantry_group_any(item, own)), RECORD(gantry_group_all(item, own));
}
#endif
