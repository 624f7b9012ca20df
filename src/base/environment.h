/* The process's environment, for drivers that have no other switch. */
#ifndef GANTRY_BASE_ENVIRONMENT_H
#define GANTRY_BASE_ENVIRONMENT_H

#include "base/error.h"

/* Adds a variable, unless it is set. Unlike setenv, this is safe while other threads call getenv. */
gantry_status gantry_environment_add(const char *name, const char *value);

#endif
