__kernel void accumulate(uint a, __global const uint *x, __global uint *y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}
