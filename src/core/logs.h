/* What portable kernels print, and the assertions that they fail, on the way to the host.
 *
 * A queue gets a log at its first launch of such a kernel. Any wait on the device prints what all its logs hold. A
 * failure is returned as the CPU returns a fault: by the queue's next wait, and by that of each event which follows the
 * launch and was recorded before a wait had returned it. */
#ifndef GANTRY_CORE_LOGS_H
#define GANTRY_CORE_LOGS_H

#include "core/device.h"
#include "model/log.h"

typedef struct gantry_queue_log gantry_queue_log;

/* What a queue or an event must report. Starts zeroed, and the device's logs guard it. */
typedef struct gantry_log_interest {
    gantry_queue_log *own; /* a queue's, or NULL */
    gantry_buffer spans;   /* of launches, on its own queue for an event, and on those that were followed */
} gantry_log_interest;

/* Gives a loaded program's kernels their numbers, from `first`; that stays 0 if none uses the log. Leaving waits for
 * the device, and prints. */
gantry_status gantry_logs_join(gantry_device *device, const gantry_program_facts *facts, uint32_t *first);
void gantry_logs_leave(gantry_device *device, uint32_t first);

void gantry_logs_destroy(gantry_device *device);

typedef struct gantry_log_arguments {
    void *counters, *log;
    uint64_t tag;
} gantry_log_arguments;

/* For one launch of a kernel. Sets `values`, and points `args` at them. */
gantry_status gantry_logs_bind(gantry_queue *queue, const gantry_kernel *kernel, gantry_log_arguments *values,
                               gantry_arg args[GANTRY_LOG_PARAMETERS]);

/* ---- Call the rest only for a device that has `logs` ------------------------------------------------------------- */

/* From a queue to an event that is being recorded, or from an event to a queue that follows it. */
gantry_status gantry_logs_pass_on(gantry_device *device, const gantry_log_interest *from, gantry_log_interest *to,
                                  bool to_event);

/* Follows a wait that gave `status`. It prints, and gives any failed assertion in its place. `interest` may be NULL. */
gantry_status gantry_logs_deliver(gantry_device *device, gantry_log_interest *interest, bool is_queue,
                                  gantry_status status);

/* The same for a free, which may have come after the driver shut down. */
gantry_status gantry_logs_deliver_after_free(gantry_device *device, gantry_status status);

/* For a queue that is being destroyed. If it has a log, this waits for it and prints. */
void gantry_logs_forget_queue(gantry_queue *queue);

#endif
