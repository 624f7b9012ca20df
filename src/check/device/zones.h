/* The portable kernel that inspects and repairs red zones, as one group. Its text follows that of model/findings.h.
 */
#include <gantry/kernel.h>

enum { RUN_BYTES = 4 };

/* Nearly always 0. No load waits for another, so all the zones together cost about one trip to memory. */
GANTRY_FUNCTION uint32_t glance(GANTRY_GLOBAL const uint8_t *start, uint64_t bytes, uint32_t at) {
    uint32_t damage = 0;
    for (uint32_t i = 0; i < RUN_BYTES; i++)
        damage |= (uint32_t)(((start - GANTRY_ZONE_BYTES)[at + i] ^ GANTRY_ZONE_PAINT) |
                             (start[bytes + at + i] ^ GANTRY_ZONE_PAINT));
    return damage;
}

/* The log's only writer is this kernel's first item. */
GANTRY_FUNCTION void record(GANTRY_GLOBAL gantry_finding *findings, uint64_t launch, gantry_finding found) {
    for (uint32_t i = 0; i < GANTRY_LOG_FINDINGS; i++) {
        if (gantry_atomic_load_u64(&findings[i].launch)) continue;
        found.count = 1;
        found.flags |= GANTRY_FINDING_WRITES;
        findings[i] = found;
        gantry_atomic_store_u64(&findings[i].launch, launch);
        return;
    }
}

GANTRY_FUNCTION void repair(GANTRY_GLOBAL gantry_finding *findings, uint64_t launch, GANTRY_GLOBAL uint8_t *zone) {
    gantry_finding found = {0};
    for (uint32_t i = 0, first = 0; i < GANTRY_ZONE_BYTES; i++) {
        if (zone[i] == GANTRY_ZONE_PAINT) continue;
        zone[i] = GANTRY_ZONE_PAINT;
        if (!found.bytes) first = i;
        found.address = (uint64_t)(zone + first);
        found.bytes = i - first + 1;
    }
    if (found.bytes) record(findings, launch, found);
}

#define EACH_ALLOCATION(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define PARAMETERS(n) , GANTRY_GLOBAL uint8_t *start_##n, uint64_t bytes_##n
#define GLANCE(n) damage |= glance(start_##n, bytes_##n, at);
#define REPAIR(n)                                    \
    repair(findings, launch, start_##n + bytes_##n); \
    repair(findings, launch, start_##n - GANTRY_ZONE_BYTES);

/* The same allocation may be given several times. With none, the first is NULL. */
GANTRY_KERNEL void inspect_zones(gantry_group_item item, GANTRY_GLOBAL gantry_finding *findings, uint64_t launch,
                                 GANTRY_GLOBAL gantry_finding *scratch_damage EACH_ALLOCATION(PARAMETERS)) {
    uint32_t scratch_kind = scratch_damage->kind, damage = 0;
    for (uint32_t at = item.local_id[0] * RUN_BYTES; start_0 && at < GANTRY_ZONE_BYTES;
         at += item.group_size[0] * RUN_BYTES) {
        EACH_ALLOCATION(GLANCE)
    }
    damage = gantry_group_reduce_max_u32(item, damage);
    if (item.local_id[0]) return;
    if (scratch_kind) {
        gantry_finding found = *scratch_damage;
        found.flags = GANTRY_FINDING_HAS_GROUP;
        record(findings, launch, found);
        scratch_damage->kind = 0;
    }
    if (!damage) return;
    EACH_ALLOCATION(REPAIR)
}
