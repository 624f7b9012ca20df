// The compiler's header is C++ only. These two declarations of each function compile only if they agree.
#include <ocloc_api.h>

#include "backend/level_zero/vendor_lists.h"

#define DECLARE(need, result, name, parameters) extern "C" result name parameters;
GANTRY_OCLOC_SYMBOLS(DECLARE)
