/* The reader of AMD's code objects, of versions 3 to 6. */
#ifndef GANTRY_FORMATS_AMD_CODE_OBJECT_H
#define GANTRY_FORMATS_AMD_CODE_OBJECT_H

#include "model/facts.h"

/* Parameters, bounds and resources are known. Scratch is known only where it is used, and not always then. Grid
 * barriers are not. Checks every offset and length; fails with "invalid_program", or "unsupported" for a version. */
gantry_status gantry_code_object_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

#endif
