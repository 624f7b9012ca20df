/* Turning a lowered module into the bytes of an output file. */
#ifndef LOWER_PROGRAM_EMIT_H
#define LOWER_PROGRAM_EMIT_H

#include "base/buffer.h"
#include "target.h"

typedef struct lower_format lower_format;

/* By the path's extension. Fails with "invalid_argument" if it has none that is known. */
gantry_status lower_format_find(const char *path, const lower_format **format);

/* Appends to `product`. Code generation changes the module. LLVM reports its own errors to the context's handler. */
gantry_status lower_emit(LLVMModuleRef module, const lower_target *target, const lower_format *format,
                         gantry_buffer *product);

#endif
