/* Completing a native program's facts with what only its source shows. */
#ifndef GANTRY_TOOLCHAIN_SOURCE_FACTS_H
#define GANTRY_TOOLCHAIN_SOURCE_FACTS_H

#include "toolchain/compiler.h"

/* It takes a request of any format, with its snapshot, which then holds the headers for every device. */
gantry_status gantry_source_facts_add(const gantry_compiler *compiler, const gantry_compile_request *request,
                                      gantry_program_facts *facts);

#endif
