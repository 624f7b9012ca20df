/* Completing a native program's facts with what only its source shows: the sizes of its arrays. */
#ifndef GANTRY_TOOLCHAIN_SOURCE_ARRAYS_H
#define GANTRY_TOOLCHAIN_SOURCE_ARRAYS_H

#include "toolchain/headers/survey.h"

gantry_status gantry_source_arrays_read(const gantry_compile_request *request, gantry_survey *survey,
                                        gantry_program_facts *facts);

#endif
