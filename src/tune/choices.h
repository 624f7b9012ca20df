/* The combinations of a list of "NAME=A,B,C", which ends with NULL and may be NULL itself. */
#ifndef GANTRY_TUNE_CHOICES_H
#define GANTRY_TUNE_CHOICES_H

#include "tune/store/store.h"

/* Checks the list. An empty one has no combinations. */
gantry_status gantry_choices_count(const char *const *choices, uint32_t *count);

/* One combination of a list that was checked, as in "TILE=16 UNROLL=4". */
void gantry_choices_get(const char *const *choices, uint32_t index, char defines[GANTRY_TUNING_DEFINES_BYTES]);

#endif
