/* Work that was checked and planned, and is kept to be queued later. */
#ifndef GANTRY_BACKEND_COMMAND_H
#define GANTRY_BACKEND_COMMAND_H

#include "plan/plan.h"

struct gantry_backend;

typedef enum gantry_command_kind {
    GANTRY_COMMAND_NOTHING, /* an empty launch */
    GANTRY_COMMAND_LAUNCH,
    GANTRY_COMMAND_COPY,
    GANTRY_COMMAND_FILL
} gantry_command_kind;

/* The fields are the arguments of the back end's function of the same name. */
typedef struct gantry_command {
    gantry_command_kind kind;
    union {
        struct {
            void *function;
            const gantry_launch_plan *plan;
            const gantry_arg *args;
        } launch;
        struct {
            void *destination;
            const void *source;
            uint64_t bytes;
        } copy;
        struct {
            void *destination;
            unsigned char pattern[16];
            uint32_t pattern_bytes;
            uint64_t bytes;
        } fill;
    };
} gantry_command;

gantry_status gantry_command_queue(const struct gantry_backend *backend, void *queue, const gantry_command *command);

#endif
