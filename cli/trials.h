/* The tuner's trials: progress while they run, and then a chart. */
#ifndef CLI_TRIALS_H
#define CLI_TRIALS_H

#include <gantry.h>

#include "json.h"

/* The latest trial of each candidate. A zeroed list is empty. */
typedef struct trial_list {
    gantry_trial *trials; /* each owns its strings */
    uint32_t count, candidate_count;
    bool shows_progress, out_of_memory;
} trial_list;

/* The tuner's callback, whose user data is a trial_list. */
int trials_record(void *list, const gantry_trial *trial);

/* Wipes the line of progress, and orders the trials: the finalists by time, the rest by time, then the untimed. */
void trials_finish(trial_list *list);

void trials_chart(const trial_list *list, const gantry_tune_result *winner);
void trials_json(json_writer *json, const char *key, const trial_list *list);
void trials_free(trial_list *list);

/* A time as people read it: "12.34 us". */
typedef struct time_text {
    char text[32];
} time_text;
time_text trials_format_time(uint64_t nanoseconds);

#endif
