#include "tune/rig.h"

#include <stdlib.h>

#include "base/numbers.h"

enum {
    MEASUREMENT_NANOSECONDS = 250000, /* a hundred times what a pair of events adds on a GPU */
    MAX_SAMPLES = 15,
    LEAST_BATCH = 4,
    MAX_BATCH = 64
};

uint64_t gantry_median(uint64_t *values, uint32_t count) {
    qsort(values, count, sizeof *values, gantry_by_first_word);
    return values[(count - 1) / 2];
}

typedef struct timing {
    uint32_t samples, batch;
    bool unrestored;
} timing;

static gantry_status queue_sample(const gantry_rig *rig, gantry_kernel *kernel, timing how, gantry_event *events[2]) {
    if (!how.unrestored) GANTRY_TRY(gantry_backup_restore(&rig->before));
    GANTRY_TRY(gantry_queue_record_event(rig->queue, &events[0]));
    for (uint32_t i = 0; i < how.batch; i++) GANTRY_TRY(gantry_launch(rig->queue, kernel, rig->launch));
    return gantry_queue_record_event(rig->queue, &events[1]);
}

static gantry_status time_launches(const gantry_rig *rig, gantry_kernel *kernel, timing how, uint64_t *nanoseconds) {
    gantry_event *events[MAX_SAMPLES][2] = {{NULL}};
    uint64_t times[MAX_SAMPLES];
    gantry_status status = GANTRY_OK;
    for (uint32_t i = 0; i < how.samples && status == GANTRY_OK; i++)
        status = queue_sample(rig, kernel, how, events[i]);
    gantry_status waited = gantry_queue_wait(rig->queue);
    if (waited != GANTRY_OK) status = waited;
    for (uint32_t i = 0; i < how.samples; i++) {
        int64_t elapsed = 0;
        if (status == GANTRY_OK) status = gantry_event_elapsed(events[i][0], events[i][1], &elapsed);
        times[i] = elapsed > how.batch ? (uint64_t)elapsed / how.batch : 1;
        gantry_event_release(events[i][0]);
        gantry_event_release(events[i][1]);
    }
    *nanoseconds = gantry_median(times, how.samples);
    return status;
}

gantry_status gantry_rig_run(gantry_rig *rig, gantry_kernel *kernel, uint64_t *nanoseconds) {
    return time_launches(rig, kernel, (timing){1, 1, false}, nanoseconds);
}

gantry_status gantry_rig_measure(gantry_rig *rig, gantry_kernel *kernel, uint64_t *nanoseconds) {
    return time_launches(rig, kernel, (timing){rig->samples, rig->batch, false}, nanoseconds);
}

gantry_status gantry_rig_check(gantry_rig *rig, gantry_difference *difference) {
    return gantry_backup_compare(&rig->after, rig->tolerance, difference);
}

/* Finding out whether a kernel can run on its own output means letting it, and a cursor or an index that it has moved
 * would then lead out of bounds. So the question is put only to kernels that can hold neither. */
static bool writes_only_floats(const gantry_rig *rig, const gantry_kernel *kernel) {
    if (kernel->facts.kind == GANTRY_KERNEL_NATIVE || kernel->facts.uses & GANTRY_USES_ATOMICS) return false;
    for (size_t i = 0; i < rig->before.regions.count; i++)
        if (!rig->before.regions.items[i].floating) return false;
    return true;
}

/* Whether a launch on its own output changes no byte, and takes about as long as one on the user's memory. */
static gantry_status is_repeatable(gantry_rig *rig, gantry_kernel *kernel, bool *repeatable) {
    uint64_t fresh, repeated;
    gantry_difference difference;
    *repeatable = false;
    GANTRY_TRY(gantry_rig_measure(rig, kernel, &fresh));
    GANTRY_TRY(time_launches(rig, kernel, (timing){1, 1, true}, &repeated));
    GANTRY_TRY(gantry_backup_compare(&rig->after, GANTRY_SAME_BYTES, &difference));
    if (*difference.text) return GANTRY_OK;
    GANTRY_TRY(time_launches(rig, kernel, (timing){rig->samples, 1, true}, &repeated));
    *repeatable = 4 * repeated > 3 * fresh;
    return GANTRY_OK;
}

/* What is shown of the untuned kernel says nothing of one that has other defines. */
static gantry_status choose_timing(gantry_rig *rig, gantry_kernel *untuned, bool only_shapes, uint64_t nanoseconds) {
    uint64_t launches = gantry_divide_up(MEASUREMENT_NANOSECONDS, nanoseconds);
    rig->samples = (uint32_t)gantry_min(launches, MAX_SAMPLES);
    rig->batch = 1;
    bool repeatable = false;
    if (only_shapes && launches >= LEAST_BATCH && writes_only_floats(rig, untuned))
        GANTRY_TRY(is_repeatable(rig, untuned, &repeatable));
    if (repeatable) {
        rig->samples = 1;
        rig->batch = (uint32_t)gantry_min(launches, MAX_BATCH);
    }
    return GANTRY_OK;
}

gantry_status gantry_rig_open(gantry_queue *queue, gantry_kernel *untuned, const gantry_launch_desc *launch,
                              const gantry_tune_options *options, gantry_rig *rig) {
    *rig = (gantry_rig){.queue = queue, .launch = launch, .tolerance = options->tolerance};
    gantry_regions regions;
    GANTRY_TRY(gantry_written_find(untuned, launch, options, &rig->arena, &regions));
    GANTRY_TRY(gantry_backup_take(queue, regions, &rig->before));
    rig->touched = true;

    uint64_t first, second;
    gantry_difference difference;
    GANTRY_TRY(gantry_rig_run(rig, untuned, &first));
    GANTRY_TRY(gantry_backup_take(queue, regions, &rig->after));
    GANTRY_TRY(gantry_rig_run(rig, untuned, &second));
    GANTRY_TRY(gantry_rig_check(rig, &difference));
    if (*difference.text)
        return GANTRY_FAIL(UNREPEATABLE,
                           "kernel '%s' doesn't agree with itself, so no shape can be checked: on a second run, %s",
                           untuned->facts.name, difference.text);
    bool only_shapes = !options->define_choices || !options->define_choices[0];
    return choose_timing(rig, untuned, only_shapes, gantry_min(first, second));
}

gantry_status gantry_rig_close(gantry_rig *rig, gantry_status status) {
    gantry_status restored = rig->touched ? gantry_backup_restore(&rig->before) : GANTRY_OK;
    gantry_status waited = gantry_queue_wait(rig->queue);
    gantry_backup_free(&rig->before);
    gantry_backup_free(&rig->after);
    gantry_arena_free(&rig->arena);
    /* On a device that is lost the frees have failed too, and their messages would hide the kernel's fault. */
    GANTRY_TRY(gantry_queue_wait(rig->queue));
    if (waited != GANTRY_OK) return waited;
    return restored != GANTRY_OK ? restored : status;
}
