/* The type of an array's elements, for the host and for baselines/tools.cu. */
#ifndef BENCH_CUDA_ELEMENT_H
#define BENCH_CUDA_ELEMENT_H

typedef enum element { ELEMENT_BYTE, ELEMENT_WORD, ELEMENT_FLOAT, ELEMENT_DOUBLE } element;

#endif
