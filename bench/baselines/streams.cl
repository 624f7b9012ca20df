/* The twins of kernels/streams.c. */

kernel void triad(global float *a, global const float *b, global const float *c) {
    size_t i = get_global_id(0);
    a[i] = b[i] + 3 * c[i];
}

#define STEP x = x * 0.5f + y * 0.5f, y = y * 2 - x;
#define EIGHT(step) step step step step step step step step

kernel void long_triad(global float *a, global const float *b, global const float *c) {
    float x = b[get_global_id(0)], y = c[get_global_id(0)];
    EIGHT(EIGHT(STEP))
    a[get_global_id(0)] = x + 3 * y;
}

kernel void triad_of_rows(global float *a, global const float *b, global const float *c) {
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    a[i] = b[i] + 3 * c[i];
}
