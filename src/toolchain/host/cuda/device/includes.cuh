/* The start of the text that precedes CUDA source. As under nvcc, much of the C library needs no #include. */
#pragma GCC system_header
#line 1 "<gantry>"

#define __CUDACC__ 1
#define __CUDA_ARCH__ 900

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
