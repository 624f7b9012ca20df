/* What the commands that launch a kernel begin with: FILE KERNEL [LAUNCH] ARGUMENT..., made ready on the device. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "argument_list.h"
#include "target.h"

typedef struct launch_job {
    launch_target target;
    argument_list arguments;
    gantry_queue *queue;
    gantry_launch_desc launch;
    gantry_plan plan;
} launch_job;

/* `command` is for messages. If the job `saves` its outputs, checks that it could. Close it whether or not this
 * succeeds. */
bool job_open(const char *command, const command_options *options, bool saves, launch_job *job);
void job_close(launch_job *job);

#endif
