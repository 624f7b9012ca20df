/* Telling a program's format. */
#ifndef GANTRY_TOOLCHAIN_DETECT_H
#define GANTRY_TOOLCHAIN_DETECT_H

#include "model/format.h"

/* From the content, then from the extension in any letter case. Fails with "invalid_program" if neither tells. */
gantry_status gantry_format_detect(const gantry_source *source, gantry_format *format);

#endif
