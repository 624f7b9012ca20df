/* A launch as both Gantry and OpenCL take it. The kernel's parameters are a scalar of four bytes, an input and an
 * output; in OpenCL C a pointer to the scratch follows, if there is any. */
#ifndef BENCH_CPU_CALL_H
#define BENCH_CPU_CALL_H

#include <stddef.h>
#include <stdint.h>

typedef struct kernel_call {
    const char *kernel;
    union {
        float factor;
        uint32_t n;
    } scalar;
    void *in, *out;
    size_t in_bytes, out_bytes, scratch_bytes;
    size_t range[2]; /* in items; of one dimension if the second is 1 */
    size_t group[2]; /* zeros leave the choice to the runtime */
} kernel_call;

#endif
