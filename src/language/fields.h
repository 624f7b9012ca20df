/* The fields of a struct that a kernel takes or points to. */
#ifndef GANTRY_LANGUAGE_FIELDS_H
#define GANTRY_LANGUAGE_FIELDS_H

#include "language/types.h"
#include "model/facts.h"

/* Gives the parameter none unless `type` is a struct that has a layout, and a modest number of fields. */
bool gantry_fields_describe(gantry_reader *reader, const gantry_token *at, gantry_c_type type, gantry_arena *arena,
                            gantry_parameter_facts *parameter);

#endif
