/* The sizes of the pool's blocks. They are whole units, and each doubling has GANTRY_CLASS_STEPS of them, so rounding
 * up adds at most a unit or an eighth. */
#ifndef GANTRY_CORE_SIZE_CLASSES_H
#define GANTRY_CORE_SIZE_CLASSES_H

#include <stdint.h>

enum {
    GANTRY_CLASS_UNIT_BITS = 8,
    GANTRY_CLASS_STEP_BITS = 3,
    GANTRY_CLASS_STEPS = 1 << GANTRY_CLASS_STEP_BITS,
    GANTRY_CLASS_COUNT = (64 - GANTRY_CLASS_UNIT_BITS - GANTRY_CLASS_STEP_BITS + 1) * GANTRY_CLASS_STEPS
};

/* The largest class that fits in `bytes`. */
static inline uint32_t gantry_class_within(uint64_t bytes) {
    uint64_t units = bytes >> GANTRY_CLASS_UNIT_BITS;
    uint32_t shift = (uint32_t)(63 - __builtin_clzll(units | GANTRY_CLASS_STEPS) - GANTRY_CLASS_STEP_BITS);
    return shift * GANTRY_CLASS_STEPS + (uint32_t)(units >> shift);
}

/* The smallest class that holds `bytes`. */
static inline uint32_t gantry_class_for(uint64_t bytes) {
    return gantry_class_within(bytes - 1) + 1;
}

static inline uint64_t gantry_class_bytes(uint32_t size_class) {
    uint32_t shift = size_class < GANTRY_CLASS_STEPS ? 0 : size_class / GANTRY_CLASS_STEPS - 1;
    return (uint64_t)(size_class - shift * GANTRY_CLASS_STEPS) << (shift + GANTRY_CLASS_UNIT_BITS);
}

#endif
