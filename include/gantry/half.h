/* 16-bit floats, which the host holds as their bits. <gantry.h> includes this file. f16 is IEEE's half, a
 * GANTRY_TYPE_FLOAT of 2 bytes, and bf16 is GANTRY_TYPE_BFLOAT. */
#ifndef GANTRY_HALF_H
#define GANTRY_HALF_H

#include <gantry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* They round once, to nearest and ties to even, whatever the thread's rounding mode. A number that is too large becomes
 * an infinity, and a NaN a quiet one. */
GANTRY_API uint16_t gantry_f16_from_double(double value);
GANTRY_API uint16_t gantry_bf16_from_double(double value);

/* These are exact. */
GANTRY_API double gantry_f16_to_double(uint16_t bits);
GANTRY_API double gantry_bf16_to_double(uint16_t bits);

#ifdef __cplusplus
}
#endif

#endif
