/* Turning one of the log's records into text, the same whichever device wrote it. */
#ifndef GANTRY_CORE_RECORDS_H
#define GANTRY_CORE_RECORDS_H

#include <stdint.h>

#include "base/buffer.h"

/* Appends the text, in the thread's locale. `words` are the record's from GANTRY_RECORD_VALUES on. Gives false if they
 * don't suit the format. */
bool gantry_record_format(const char *format, const uint32_t *words, uint32_t count, gantry_buffer *text);

#endif
