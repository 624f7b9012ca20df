kernel void k(global float *data, local float *tile) {
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[0];
}

__attribute__((noinline)) void meet(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void with_static(global float *data, local float *tile) {
    local float own[100];
    own[get_local_id(0) % 100] = tile[get_local_id(0)] = data[get_global_id(0)];
    meet();
    data[get_global_id(0)] = own[3] + tile[0];
}

kernel void two_locals(local char *bytes, global double *data, local double *values) {
    values[get_local_id(0)] = bytes[get_local_id(0)] = data[get_global_id(0)];
    meet();
    data[get_global_id(0)] = bytes[0] + values[0];
}

typedef struct {
    char a;
    double b;
    short c[3];
} padded;

typedef struct __attribute__((packed)) {
    char a;
    int b;
} packed;

typedef struct __attribute__((aligned(32))) {
    int a;
} aligned;

__attribute__((reqd_work_group_size(8, 4, 1), intel_reqd_sub_group_size(16))) kernel void
by_value(padded p, packed q, aligned r, float3 v, global const int *in, global int *out) {
    *out = p.a + q.b + r.a + v.x + *in;
}
