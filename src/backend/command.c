#include "backend/backend.h"

gantry_status gantry_command_queue(const gantry_backend *backend, void *queue, const gantry_command *command) {
    switch (command->kind) {
    case GANTRY_COMMAND_LAUNCH:
        return backend->queue_launch(queue, command->launch.function, command->launch.plan, command->launch.args);
    case GANTRY_COMMAND_COPY:
        return backend->queue_copy(queue, command->copy.destination, command->copy.source, command->copy.bytes);
    case GANTRY_COMMAND_FILL:
        return backend->queue_fill(queue, command->fill.destination, command->fill.pattern, command->fill.pattern_bytes,
                                   command->fill.bytes);
    default: return GANTRY_OK;
    }
}
