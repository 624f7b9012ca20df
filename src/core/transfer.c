#include "core/transfer.h"

#include <inttypes.h>
#include <string.h>

#include "core/queue.h"

gantry_status gantry_transfer_make_copy(void *destination, const void *source, uint64_t bytes,
                                        gantry_command *command) {
    *command =
        (gantry_command){bytes ? GANTRY_COMMAND_COPY : GANTRY_COMMAND_NOTHING, .copy = {destination, source, bytes}};
    if (bytes == 0) return GANTRY_OK;
    if (!destination || !source)
        return GANTRY_FAIL(INVALID_ARGUMENT, "a copy's %s is NULL", destination ? "source" : "destination");
    uintptr_t to = (uintptr_t)destination, from = (uintptr_t)source;
    if ((to > from ? to - from : from - to) >= bytes) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT, "a copy of %" PRIu64 " bytes from %p to %p overlaps itself", bytes, source,
                       destination);
}

gantry_status gantry_transfer_make_fill(void *destination, const void *pattern, uint32_t pattern_bytes, uint64_t bytes,
                                        gantry_command *command) {
    if (!pattern) return GANTRY_FAIL(INVALID_ARGUMENT, "a fill's pattern is NULL");
    if (pattern_bytes == 0 || pattern_bytes > sizeof command->fill.pattern || (pattern_bytes & (pattern_bytes - 1)))
        return GANTRY_FAIL(INVALID_ARGUMENT, "a fill's pattern has 1, 2, 4, 8 or 16 bytes, not %" PRIu32,
                           pattern_bytes);
    *command = (gantry_command){bytes ? GANTRY_COMMAND_FILL : GANTRY_COMMAND_NOTHING,
                                .fill = {destination, .pattern_bytes = pattern_bytes, .bytes = bytes}};
    memcpy(command->fill.pattern, pattern, pattern_bytes);
    if (bytes == 0) return GANTRY_OK;
    if (!destination) return GANTRY_FAIL(INVALID_ARGUMENT, "a fill's destination is NULL");
    if (bytes % pattern_bytes == 0 && (uintptr_t)destination % pattern_bytes == 0) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT,
                       "a fill of %" PRIu64 " bytes at %p: both must be multiples of the pattern's %" PRIu32 " bytes",
                       bytes, destination, pattern_bytes);
}

gantry_status gantry_queue_copy(gantry_queue *queue, void *destination, const void *source, uint64_t bytes) {
    GANTRY_REQUIRE_HANDLE(queue);
    gantry_command command;
    GANTRY_TRY(gantry_transfer_make_copy(destination, source, bytes, &command));
    return gantry_command_queue(queue->device->backend, queue->backend_queue, &command);
}

gantry_status gantry_queue_fill(gantry_queue *queue, void *destination, const void *pattern, uint32_t pattern_bytes,
                                uint64_t bytes) {
    GANTRY_REQUIRE_HANDLE(queue);
    gantry_command command;
    GANTRY_TRY(gantry_transfer_make_fill(destination, pattern, pattern_bytes, bytes, &command));
    return gantry_command_queue(queue->device->backend, queue->backend_queue, &command);
}
