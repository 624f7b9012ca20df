#include "trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

enum { CHARTED_TRIALS = 12, SHOWN_PROBLEMS = 5 };

#define WIPE_LINE "\r\033[K"

time_text trials_format_time(uint64_t nanoseconds) {
    time_text time;
    bool is_short = nanoseconds < 1000000;
    snprintf(time.text, sizeof time.text, "%.2f %s", (double)nanoseconds / (is_short ? 1e3 : 1e6),
             is_short ? "us" : "ms");
    return time;
}

typedef struct label {
    char text[320];
} label;

/* "32x8, 4 a thread, TILE=16". A candidate that didn't compile has no shape. */
static label label_of(const gantry_trial *trial) {
    const uint32_t *size = trial->group_size;
    char sides[3][24] = {"", "", ""}, items[32] = "";
    int dimensions = size[2] > 1 ? 3 : size[1] > 1 ? 2 : size[0] > 0;
    for (int d = 0; d < dimensions; d++) snprintf(sides[d], sizeof sides[d], "%s%" PRIu32, d ? "x" : "", size[d]);
    if (trial->items_per_thread > 1) snprintf(items, sizeof items, ", %" PRIu32 " a thread", trial->items_per_thread);
    label result;
    snprintf(result.text, sizeof result.text, "%s%s%s%s%s%.200s", sides[0], sides[1], sides[2], items,
             dimensions && *trial->defines ? ", " : "", trial->defines);
    return result;
}

static int by_time(const void *a, const void *b) {
    const gantry_trial *first = a, *second = b;
    if (first->outcome != second->outcome) return first->outcome < second->outcome ? -1 : 1;
    if (first->finalist != second->finalist) return first->finalist ? -1 : 1;
    if (first->nanoseconds != second->nanoseconds) return first->nanoseconds < second->nanoseconds ? -1 : 1;
    return (first->candidate > second->candidate) - (first->candidate < second->candidate);
}

static void show_progress(const trial_list *list) {
    const gantry_trial *best = list->trials;
    for (uint32_t i = 1; i < list->count; i++)
        if (by_time(&list->trials[i], best) < 0) best = &list->trials[i];
    fprintf(stderr, WIPE_LINE "tried %" PRIu32 " of %" PRIu32 "; best so far %s with %.30s", list->count,
            list->candidate_count, trials_format_time(best->nanoseconds).text, label_of(best).text);
}

static void free_strings(const gantry_trial *trial) {
    free((char *)trial->defines);
    free((char *)trial->message);
}

static bool keep(trial_list *list, const gantry_trial *trial) {
    uint32_t index = 0;
    while (index < list->count && list->trials[index].candidate != trial->candidate) index++;
    if (index < list->count) {
        free_strings(&list->trials[index]);
    } else {
        gantry_trial *grown = realloc(list->trials, (index + 1) * sizeof *grown);
        if (!grown) return false;
        list->trials = grown;
        list->count++;
    }
    gantry_trial *kept = &list->trials[index];
    *kept = *trial;
    kept->defines = strdup(trial->defines);
    kept->message = strdup(trial->message);
    return kept->defines && kept->message;
}

int trials_record(void *list, const gantry_trial *trial) {
    trial_list *self = list;
    self->candidate_count = trial->candidate_count;
    self->out_of_memory = !keep(self, trial);
    if (self->shows_progress && !self->out_of_memory) show_progress(self);
    return self->out_of_memory;
}

void trials_finish(trial_list *list) {
    if (list->count == 0) return;
    if (list->shows_progress) fputs(WIPE_LINE, stderr);
    qsort(list->trials, list->count, sizeof *list->trials, by_time);
}

static bool is_winner(const gantry_trial *trial, const gantry_tune_result *winner) {
    return memcmp(trial->group_size, winner->group_size, sizeof trial->group_size) == 0 &&
           trial->items_per_thread == winner->items_per_thread && strcmp(trial->defines, winner->defines) == 0;
}

static bool is_charted(const trial_list *list, uint32_t index, const gantry_tune_result *winner) {
    const gantry_trial *trial = &list->trials[index];
    return index < CHARTED_TRIALS || trial->candidate == 0 || is_winner(trial, winner);
}

static void list_problems(const trial_list *list, uint32_t first) {
    if (first < list->count) printf("\nCandidates that can't be used\n");
    for (uint32_t i = first; i < list->count && i < first + SHOWN_PROBLEMS; i++) {
        const gantry_trial *trial = &list->trials[i];
        printf("  %s %s: %.*s\n", label_of(trial).text,
               trial->outcome == GANTRY_TRIAL_DISAGREED ? "disagrees" : "fails", (int)strcspn(trial->message, "\n"),
               trial->message);
    }
    if (list->count > first + SHOWN_PROBLEMS) printf("  and %" PRIu32 " more\n", list->count - first - SHOWN_PROBLEMS);
}

void trials_chart(const trial_list *list, const gantry_tune_result *winner) {
    uint32_t timed = 0, hidden = 0;
    uint64_t longest = 1, slowest_hidden = 0;
    size_t width = 0;
    for (; timed < list->count && list->trials[timed].outcome == GANTRY_TRIAL_TIMED; timed++) {
        if (!is_charted(list, timed, winner)) continue;
        size_t length = strlen(label_of(&list->trials[timed]).text);
        if (length > width) width = length;
        if (list->trials[timed].nanoseconds > longest) longest = list->trials[timed].nanoseconds;
    }

    printf("\nTime of one launch, for the %" PRIu32 " of %" PRIu32 " candidates that were tried\n", list->count,
           list->candidate_count);
    for (uint32_t i = 0; i < timed; i++) {
        const gantry_trial *trial = &list->trials[i];
        if (!is_charted(list, i, winner)) {
            hidden++;
            slowest_hidden = trial->nanoseconds;
            continue;
        }
        if (i > 0 && !trial->finalist && trial[-1].finalist) puts("Timed only briefly");
        printf("  %-*s  ", (int)width, label_of(trial).text);
        report_bar(trial->nanoseconds, longest);
        const char *untuned_mark = is_winner(trial, winner) ? "  <- untuned, and kept" : "  <- untuned";
        const char *other_mark = is_winner(trial, winner) ? "  <- winner" : "";
        printf(" %10s%s\n", trials_format_time(trial->nanoseconds).text, trial->candidate ? other_mark : untuned_mark);
    }
    if (hidden) printf("  and %" PRIu32 " more, up to %s\n", hidden, trials_format_time(slowest_hidden).text);
    list_problems(list, timed);
}

void trials_json(json_writer *json, const char *key, const trial_list *list) {
    static const char *const outcomes[] = {"timed", "disagreed", "failed"};
    json_open_array(json, key);
    for (uint32_t i = 0; i < list->count; i++) {
        const gantry_trial *trial = &list->trials[i];
        json_open_object(json, NULL);
        json_triple(json, "group_size", trial->group_size);
        json_number(json, "items_per_thread", trial->items_per_thread);
        json_string(json, "defines", trial->defines);
        json_boolean(json, "finalist", trial->finalist);
        json_string(json, "outcome", outcomes[trial->outcome]);
        if (trial->outcome == GANTRY_TRIAL_TIMED)
            json_number(json, "nanoseconds", trial->nanoseconds);
        else
            json_string(json, "message", trial->message);
        json_close_object(json);
    }
    json_close_array(json);
}

void trials_free(trial_list *list) {
    for (uint32_t i = 0; i < list->count; i++) free_strings(&list->trials[i]);
    free(list->trials);
}
