/* An array's elements, for the host and for baselines/tools.cu. */
#ifndef BENCH_CUDA_ELEMENT_H
#define BENCH_CUDA_ELEMENT_H

typedef enum element { ELEMENT_BYTE, ELEMENT_WORD, ELEMENT_FLOAT, ELEMENT_DOUBLE, ELEMENT_BFLOAT } element;

/* How far a result may be from the expected one, beyond its type's rounding: a share of that one, plus an amount. */
typedef struct tolerance {
    double share, amount;
} tolerance;

#endif
