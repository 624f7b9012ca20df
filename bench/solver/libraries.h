/* The same solver from cuSPARSE and cuBLAS calls, with its scalars on the device. */
#ifndef BENCH_SOLVER_LIBRARIES_H
#define BENCH_SOLVER_LIBRARIES_H

#include "solver/system.h"

typedef struct library_solver library_solver;

/* Reports a skip and gives NULL if the libraries are absent. */
library_solver *library_solver_create(linear_system *system);
void library_solver_destroy(library_solver *self);

/* Solves and checks, and gives the microseconds of one iteration. `state` is a library_solver. */
double library_solver_sample(void *state);

#endif
