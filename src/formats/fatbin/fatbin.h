/* The reader of fatbins, which hold a program's cubins and PTX for several architectures. */
#ifndef GANTRY_FORMATS_FATBIN_FATBIN_H
#define GANTRY_FORMATS_FATBIN_FATBIN_H

#include "base/buffer.h"
#include "model/facts.h"

/* Takes the code that the driver would run on `architecture` (90 for sm_90), or the newest if that is 0. That code is
 * `cubin` unless this stays empty. `ptx` is then the PTX that the cubin was assembled from, if the file has it.
 *
 * Both buffers start empty, and the caller frees them either way. Fails with "unsupported" if no code suits. */
gantry_status gantry_fatbin_extract(const gantry_source *source, uint32_t architecture, gantry_buffer *cubin,
                                    gantry_buffer *ptx);

#endif
