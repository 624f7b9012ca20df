/* Kernels whose facts are known. truth.c lists them. */
#include "dialects.h"

typedef struct {
    double wide;
    char narrow;
} padded;

typedef struct {
    short parts[3];
} odd;

KERNEL void assorted(GLOBAL unsigned *out, char a, double b, short c, padded d, float e, odd f, long g) {
    out[ITEM] = a + (int)b + c + (int)d.wide + d.narrow + (int)e + f.parts[2] + g;
}

KERNEL void empty(void) {}

HELPER unsigned twice(unsigned value) {
    return 2 * value;
}

HELPER void reverse(GLOBAL unsigned *data WITH_SCRATCH) {
    scratch[ITEM] = twice(data[ITEM]);
    group_barrier();
    data[ITEM] = scratch[63 - ITEM];
}

HELPER void reverse_and_add(GLOBAL unsigned *data WITH_SCRATCH) {
    reverse(data AND_SCRATCH);
    data[ITEM]++;
}

HELPER void meet(GLOBAL unsigned *data) {
    grid_barrier(data);
}

KERNEL void direct_scratch(GLOBAL unsigned *data WITH_SCRATCH) {
    scratch[ITEM] = data[ITEM];
    group_barrier();
    data[ITEM] = scratch[63 - ITEM];
}

KERNEL void helper_scratch(GLOBAL unsigned *data WITH_SCRATCH) {
    reverse(data AND_SCRATCH);
}

KERNEL void shared_helper_scratch(GLOBAL unsigned *data WITH_SCRATCH) {
    reverse_and_add(data AND_SCRATCH);
}

/* It shares a helper with those that use scratch. */
KERNEL void neighbour(GLOBAL unsigned *data) {
    data[ITEM] = twice(data[ITEM]);
}

KERNEL void static_local(GLOBAL unsigned *data) {
    STATIC_LOCAL unsigned tile[64];
    tile[ITEM] = data[ITEM];
    group_barrier();
    data[ITEM] = tile[63 - ITEM];
}

KERNEL void counts(GLOBAL unsigned *data) {
    add_atomically(data, ITEM + 1);
}

KERNEL void direct_barrier(GLOBAL unsigned *data) {
    grid_barrier(data);
}

KERNEL void helper_barrier(GLOBAL unsigned *data) {
    meet(data);
}

KERNEL void shared_helper_both(GLOBAL unsigned *data WITH_SCRATCH) {
    reverse(data + 1 AND_SCRATCH);
    meet(data);
}

#ifdef HAS_FUNCTION_POINTERS
HELPER void recurse(unsigned *data, unsigned depth) {
    if (depth) recurse(data + 64, depth - 1);
    reverse(data);
}

KERNEL void recursive_scratch(unsigned *data) {
    recurse(data, data[0]);
}

HELPER void clear(unsigned *data) {
    data[ITEM] = 0;
}

KERNEL void indirect_both(unsigned *data) {
    void (*volatile chosen)(unsigned *) = data[0] ? reverse : meet;
    chosen(data);
}

KERNEL void indirect_neither(unsigned *data) {
    void (*volatile chosen)(unsigned *) = clear;
    chosen(data);
}
#endif
