/* The fields of a struct that a kernel takes or points to. */
#ifndef GANTRY_FACTS_SOURCE_FIELDS_H
#define GANTRY_FACTS_SOURCE_FIELDS_H

#include "facts/facts.h"
#include "facts/source/types.h"

/* Gives the parameter none unless `type` is a struct that has a layout, and a modest number of fields. */
bool gantry_fields_describe(gantry_reader *reader, const gantry_token *at, gantry_c_type type, gantry_arena *arena,
                            gantry_parameter_facts *parameter);

#endif
