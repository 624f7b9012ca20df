/* What the driver says of a GPU. */
#ifndef GANTRY_BACKEND_LEVEL_ZERO_PROPERTIES_H
#define GANTRY_BACKEND_LEVEL_ZERO_PROPERTIES_H

#include "backend/backend.h"
#include "vendor/level_zero/driver.h"

typedef struct gantry_level_zero_properties {
    gantry_device_facts facts;
    uint32_t queue_group;
    size_t max_pattern_bytes;
    uint64_t max_allocation_bytes; /* unless the limit is relaxed */
    double tick_nanoseconds;
    uint32_t timestamp_bits;
    bool in_order_lists, relaxes_limits, rounds_division;
    uint8_t binary_kind[16]; /* changes with what native modules the device takes */
} gantry_level_zero_properties;

/* `properties` starts zeroed. The device's name is set even if this fails. */
gantry_status gantry_level_zero_properties_read(uint32_t index, gantry_level_zero_properties *properties);

#endif
