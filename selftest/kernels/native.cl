/* Native OpenCL C. checks/opencl_kernels.c has the same struct. */
#ifndef BASE
#define BASE 1
#endif

typedef struct {
    char tag;
    long weight;
    short parts[3];
} record;
typedef float real;
struct never_defined;

__kernel void shapes(record value, real scale, int3 three, uchar small, __global long *results,
                     __constant record *table, __global struct never_defined *unused) {
    results[0] = value.tag + value.weight + value.parts[2];
    results[1] = (long)(scale * three.z) + small;
    results[2] = table[0].weight + BASE;
}

__kernel void reverse(__global uint *data, __local uint *tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}

/* One item fills three arguments and some static memory, and counts what then holds its own mark and is aligned. */
__kernel void three_locals(__local uchar *bytes, __local float4 *vectors, uint words_count, __local ulong *words,
                           __global uint *right) {
    __local volatile uint own[5];
    for (int i = 0; i < 3; i++) bytes[i] = 1;
    for (int i = 0; i < 5; i++) own[i] = 2;
    vectors[1] = 3;
    for (uint i = 0; i < words_count; i++) words[i] = 4;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint count = (bytes[2] == 1) + (own[4] == 2) + (vectors[1].w == 3) + ((size_t)vectors % 16 == 0);
    for (uint i = 0; i < words_count; i++) count += words[i] == 4;
    *right = count;
}

/* Each item writes its ids at its place in the launch. */
__kernel void write_ids(__global ulong *ids) {
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    size_t place = x + get_global_size(0) * y;
    ids[3 * place] = get_global_id(0);
    ids[3 * place + 1] = get_global_id(1);
    ids[3 * place + 2] = get_work_dim();
}

__kernel __attribute__((reqd_work_group_size(4, 2, 1))) void requires_4x2(__global uint *count) {
    atomic_add(count, (uint)get_local_size(1));
}

__kernel void multiply_add(float a, float b, float c, __global float *result) {
    *result = a * b + c;
}
