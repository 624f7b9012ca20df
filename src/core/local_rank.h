/* This process's number among those that a launcher started on this node. */
#ifndef GANTRY_CORE_LOCAL_RANK_H
#define GANTRY_CORE_LOCAL_RANK_H

#include "base/error.h"

/* Gives 0 if no launcher announces one. */
gantry_status gantry_local_rank_find(uint32_t *rank);

#endif
