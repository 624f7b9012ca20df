/* A number's small divisors, in about the time of a launch's other planning. */
#ifndef GANTRY_BASE_DIVISORS_H
#define GANTRY_BASE_DIVISORS_H

#include <stdint.h>

/* Gives how many there are up to `most`, but no more than `room`. They are in no order, but 1 is first. `number` and
 * `room` are not 0. */
uint32_t gantry_divisors_list(uint64_t number, uint32_t most, uint32_t *divisors, uint32_t room);

#endif
