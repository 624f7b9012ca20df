/* Checking copies and fills, for queues and graphs alike. */
#ifndef GANTRY_CORE_TRANSFER_H
#define GANTRY_CORE_TRANSFER_H

#include "backend/command.h"

/* Each gives GANTRY_COMMAND_NOTHING for zero bytes. */
gantry_status gantry_transfer_make_copy(gantry_device *device, void *destination, const void *source, uint64_t bytes,
                                        gantry_command *command);
gantry_status gantry_transfer_make_fill(gantry_device *device, void *destination, const void *pattern,
                                        uint32_t pattern_bytes, uint64_t bytes, gantry_command *command);

#endif
