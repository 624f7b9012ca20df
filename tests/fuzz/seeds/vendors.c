/* Code for one target. */
typedef struct point {
    float x, y;
} point;
GANTRY_CONSTANT float gains[2] = {1, 2};

#ifdef GANTRY_TARGET_CUDA
template <typename T> __device__ T square(T x) {
    return x * x;
}
struct holder {
    float4 value;
    __device__ float first() const {
        return value.x;
    }
};
#elif defined(GANTRY_TARGET_OPENCL)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
float square(float x) {
    return native_powr(x, 2);
}
float pick(__constant float *from) {
    return from[get_local_id(0)];
}
#endif

GANTRY_KERNEL void mix(gantry_group_item item, GANTRY_GLOBAL point *points, int n) {
    float sum = points[n].x;
#ifdef GANTRY_TARGET_CUDA
    __shared__ float tile[32];
    float4 v = make_float4(sum, gains[1], threadIdx.x, 0);
    asm volatile("add.f32 %0, %0, %1;" : "+f"(sum) : "f"(v.x));
    for (auto i = 0u; i < sizeof(holder); i++) tile[i] = __shfl_sync(~0u, square<float>(sum), static_cast<int>(i));
    if (__any_sync(~0u, n)) __syncthreads();
#elif defined(GANTRY_TARGET_OPENCL)
    float4 v = (float4)(sum, pick(gains), 0, 1);
    sum = dot(v.xy, vload2(0, &points->x)) + as_float(n);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    points[item.id[0]].y = sum;
}
