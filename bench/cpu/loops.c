/* The twins of kernels/cpu.c, built with -O3 -march=native. Without OpenMP they still give the expected results. */
#include "cpu/job.h"

static int thread_count;

bool loops_use_threads(uint32_t threads) {
    thread_count = (int)threads;
#ifdef _OPENMP
    return true;
#else
    return false;
#endif
}

void loop_saxpy(const job *self) {
    const float a = self->factor, *x = self->in;
    float *y = self->out;
#pragma omp parallel for simd num_threads(thread_count)
    for (size_t i = 0; i < self->width; i++) y[i] += a * x[i];
}

void loop_stencil(const job *self) {
    const size_t width = self->width, pitch = width + 2;
    const float weight = self->factor;
#pragma omp parallel for num_threads(thread_count)
    for (size_t y = 0; y < self->height; y++) {
        const float *above = self->in + y * pitch, *middle = above + pitch, *below = middle + pitch;
        float *out = self->out + y * width;
#pragma omp simd
        for (size_t x = 0; x < width; x++) out[x] = weight * (middle[x] + middle[x + 2] + above[x + 1] + below[x + 1]);
    }
}

void loop_series(const job *self) {
    const float a = self->factor, *in = self->in;
    float *out = self->out;
#pragma omp parallel for simd num_threads(thread_count)
    for (size_t i = 0; i < self->width; i++) {
        float ratio = a * in[i], sum = 0;
        for (int term = 0; term < 128; term++) sum = sum * ratio + 1;
        out[i] = sum;
    }
}

void loop_dot(const job *self) {
    const float a = self->factor, *x = self->in, *y = x + self->width;
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum) num_threads(thread_count)
    for (size_t i = 0; i < self->width; i++) sum += a * x[i] * y[i];
    *self->out += sum;
}
