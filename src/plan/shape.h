/* Choosing a launch's shape: the tuned one where it suits, or else an automatic one. */
#ifndef GANTRY_PLAN_SHAPE_H
#define GANTRY_PLAN_SHAPE_H

#include "plan/preference.h"

/* A group size that the request gives is kept. Giving the one that was chosen changes nothing. */
gantry_status gantry_shape_choose(const gantry_plan_context *context, const gantry_request *request,
                                  gantry_launch_shape *shape);

#endif
