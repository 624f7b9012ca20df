#include "sweep.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "failure.h"
#include "report.h"

enum { KIB = 1024 };

static void add_column(residency_sweep *sweep, uint64_t bytes) {
    bool is_round = bytes && bytes % KIB == 0;
    sweep->scratch[sweep->column_count].bytes = bytes;
    snprintf(sweep->scratch[sweep->column_count++].label, sizeof sweep->scratch->label, "%" PRIu64 "%s",
             is_round ? bytes / KIB : bytes, is_round ? "K" : "");
}

/* The last is all that the kernel's own local memory leaves. */
static void choose_columns(residency_sweep *sweep) {
    static const uint64_t steps[] = {0, 4, 8, 16, 32, 48, 64, 96, 128};
    uint64_t total = sweep->target->device_info.max_local_bytes, own = sweep->target->kernel_info.static_local_bytes;
    uint64_t most = total > own ? total - own : 0;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && steps[i] * KIB < most; i++)
        add_column(sweep, steps[i] * KIB);
    add_column(sweep, most);
}

static void add_row(residency_sweep *sweep, const uint32_t size[3]) {
    sweep_row *row = &sweep->rows[sweep->row_count++];
    row->items = 1;
    for (int d = 0; d < 3; d++) {
        row->group_size[d] = size[d] ? size[d] : 1;
        row->items *= row->group_size[d];
        size_t used = strlen(row->label);
        if (d == 0 || size[d] > 1 || size[2] > 1)
            snprintf(row->label + used, sizeof row->label - used, "%s%" PRIu32, d ? "x" : "", row->group_size[d]);
    }
}

/* Whole sub-groups: 1, 2, 3, 4, 6, 8, 12 and so on, since residency often peaks between the powers of two. */
static void choose_rows(residency_sweep *sweep) {
    uint32_t lanes = sweep->target->kernel_info.sub_group_size, largest = sweep->target->device_info.max_group_items;
    for (uint32_t count = 1; count * lanes < largest && sweep->row_count < SWEEP_MAX_STEPS - 1;
         count += count & (count - 1) ? count / 3 : (count + 1) / 2)
        add_row(sweep, (const uint32_t[3]){count * lanes});
    add_row(sweep, (const uint32_t[3]){largest});
}

static bool plan_row(residency_sweep *sweep, gantry_launch_desc launch, sweep_row *row) {
    memcpy(launch.group_size, row->group_size, sizeof launch.group_size);
    for (uint32_t column = 0; column < sweep->column_count; column++) {
        gantry_plan plan = GANTRY_INIT(gantry_plan);
        launch.scratch_bytes = sweep->scratch[column].bytes;
        if (!succeeded(gantry_plan_launch(NULL, sweep->target->kernel, &launch, &plan))) return false;
        row->cells[column] = (sweep_cell){plan.scratch_bytes, plan.max_cooperative_groups, plan.limited_by};
        uint64_t items = plan.max_cooperative_groups * row->items;
        if (items > sweep->most_items) sweep->most_items = items;
    }
    return true;
}

bool sweep_make(const launch_target *target, gantry_launch_desc launch, residency_sweep *sweep) {
    if (!(target->device_info.flags & GANTRY_DEVICE_COOPERATIVE))
        return FAIL("unsupported", "%s has no cooperative launch, so its residency is unknown",
                    target->device_info.name);
    *sweep = (residency_sweep){.target = target, .most_items = 1};
    const uint32_t *size = launch.group_size[0] ? launch.group_size : target->kernel_info.required_group_size;
    if (size[0])
        add_row(sweep, size);
    else
        choose_rows(sweep);
    if (launch.scratch_bytes)
        add_column(sweep, launch.scratch_bytes);
    else
        choose_columns(sweep);
    for (uint32_t i = 0; i < sweep->row_count; i++)
        if (!plan_row(sweep, launch, &sweep->rows[i])) return false;
    return true;
}

double sweep_fullness(const residency_sweep *sweep, const sweep_row *row, uint32_t column) {
    return (double)(row->cells[column].groups * row->items) / (double)sweep->most_items;
}

/* The resources' names begin with different letters. */
static void print_row(const residency_sweep *sweep, const sweep_row *row) {
    static const char *const levels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    printf("%10s  ", row->label);
    for (uint32_t column = 0; column < sweep->column_count; column++) {
        const sweep_cell *cell = &row->cells[column];
        int eighths = (int)(8 * sweep_fullness(sweep, row, column));
        printf("%6" PRIu32 "%c%s", cell->groups, *gantry_resource_name(cell->limited_by),
               levels[eighths ? eighths : cell->groups > 0]);
    }
    putchar('\n');
}

void sweep_print(const residency_sweep *sweep) {
    report_heading(sweep->target);
    printf("\nResident groups, by group size and bytes of scratch\n%10s", "");
    for (uint32_t column = 0; column < sweep->column_count; column++) printf("%8s", sweep->scratch[column].label);
    putchar('\n');
    for (uint32_t i = 0; i < sweep->row_count; i++) print_row(sweep, &sweep->rows[i]);
    printf("\nA full bar is %" PRIu64 " resident items. The letter is the limit:", sweep->most_items);
    for (uint32_t resource = 0; gantry_resource_name(resource); resource++)
        printf("%s%s", resource ? ", " : "\n", gantry_resource_name(resource));
    puts(".");
}

void sweep_write_json(const residency_sweep *sweep, json_writer *json) {
    json_string(json, "device", sweep->target->device_info.name);
    json_number(json, "registers", sweep->target->kernel_info.registers);
    json_open_array(json, "sweep");
    for (const sweep_row *row = sweep->rows; row < sweep->rows + sweep->row_count; row++)
        for (uint32_t column = 0; column < sweep->column_count; column++) {
            json_open_object(json, NULL);
            json_triple(json, "group_size", row->group_size);
            json_number(json, "scratch_bytes", row->cells[column].scratch_bytes);
            json_number(json, "max_cooperative_groups", row->cells[column].groups);
            json_string(json, "limited_by", gantry_resource_name(row->cells[column].limited_by));
            json_close_object(json);
        }
    json_close_array(json);
}
