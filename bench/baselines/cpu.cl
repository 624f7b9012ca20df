/* The twins of kernels/cpu.c. */

kernel void saxpy(float a, global const float *restrict x, global float *restrict y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void stencil(float weight, global const float *restrict in, global float *restrict out) {
    size_t x = get_global_id(0), y = get_global_id(1), pitch = get_global_size(0) + 2, i = (y + 1) * pitch + x + 1;
    out[y * get_global_size(0) + x] = weight * (in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch]);
}

kernel void series(float a, global const float *restrict in, global float *restrict out) {
    float ratio = a * in[get_global_id(0)], sum = 0;
    for (int term = 0; term < 128; term++) sum = sum * ratio + 1;
    out[get_global_id(0)] = sum;
}
