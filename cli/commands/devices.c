#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "failure.h"
#include "report.h"

static void write_device(json_writer *json, const gantry_device_info *info, const gantry_extent_limit limits[3]) {
    json_open_object(json, NULL);
    json_string(json, "name", info->name);
    json_string(json, "backend", info->backend);
    json_string(json, "description", info->description);
    json_string(json, "architecture", info->architecture);
    json_string(json, "driver", info->driver);
    json_boolean(json, "profile", info->flags & GANTRY_DEVICE_PROFILE);
    json_boolean(json, "cooperative", info->flags & GANTRY_DEVICE_COOPERATIVE);
    json_number(json, "compute_units", info->compute_units);
    json_number(json, "memory_bytes", info->memory_bytes);
    json_number(json, "sub_group_size", info->sub_group_size);
    json_number(json, "max_group_items", info->max_group_items);
    json_triple(json, "max_group_size", info->max_group_size);
    json_number(json, "max_local_bytes", info->max_local_bytes);
    json_number(json, "max_argument_bytes", info->max_argument_bytes);
    json_number(json, "max_cluster_groups", info->max_cluster_groups);
    report_limits_json(json, "max_groups", limits);
    json_number(json, "max_total_groups", limits[2].total);
    json_close_object(json);
}

static void print_device(const gantry_device_info *info, const gantry_extent_limit limits[3]) {
    printf("%s  %s\n", info->name, info->description);
    report_row("compute units", "%" PRIu32 ", with sub-groups of %" PRIu32, info->compute_units, info->sub_group_size);
    report_row("memory", "%.1f GiB", (double)info->memory_bytes / (1 << 30));
    report_row("largest group", "%" PRIu32 " items, %" PRIu64 " bytes of local memory", info->max_group_items,
               info->max_local_bytes);
    if (info->max_cluster_groups) report_row("largest cluster", "%" PRIu32 " groups", info->max_cluster_groups);
    report_limit("most groups", &limits[2]);
    report_row("cooperative", "%s", info->flags & GANTRY_DEVICE_COOPERATIVE ? "yes" : "no");
    putchar('\n');
}

/* One broken device must not hide the others, so a failure only marks its entry as unavailable. */
static void show_device(gantry_device_entry *entry, json_writer *json) {
    gantry_device *device;
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    gantry_extent_limit limits[3];
    gantry_status status = gantry_device_open(entry->name, &device);
    if (status == GANTRY_OK) status = gantry_device_get_info(device, &info);
    for (uint32_t i = 0; i < 3 && status == GANTRY_OK; i++) {
        limits[i] = (gantry_extent_limit)GANTRY_INIT(gantry_extent_limit);
        status = gantry_device_max_groups(device, i + 1, &limits[i]);
    }
    if (status != GANTRY_OK) {
        entry->available = 0;
        snprintf(entry->description, sizeof entry->description, "%s", gantry_last_error()->message);
    } else if (json) {
        write_device(json, &info, limits);
    } else {
        print_device(&info, limits);
    }
    gantry_device_release(device);
}

static void show_unavailable(const gantry_device_entry *entry, json_writer *json) {
    if (!json) {
        printf("%s  unavailable: %s\n", entry->name, entry->description);
        return;
    }
    json_open_object(json, NULL);
    json_string(json, "name", entry->name);
    json_string(json, "reason", entry->description);
    json_close_object(json);
}

static void show_entries(gantry_device_entry *entries, uint32_t count, json_writer *json) {
    if (json) json_open_array(json, "devices");
    for (uint32_t i = 0; i < count; i++)
        if (entries[i].available) show_device(&entries[i], json);
    if (json) json_close_array(json);

    if (json) json_open_array(json, "unavailable");
    for (uint32_t i = 0; i < count; i++)
        if (!entries[i].available) show_unavailable(&entries[i], json);
    if (json) json_close_array(json);
}

static bool list_devices(const command_options *options, json_writer *json) {
    (void)options;
    uint32_t count;
    if (!succeeded(gantry_device_count_entries(&count))) return false;
    gantry_device_entry *entries = calloc(count, sizeof *entries);
    if (!entries) return FAIL_MEMORY();
    bool ok = true;
    for (uint32_t i = 0; i < count && ok; i++) {
        entries[i].struct_size = sizeof *entries;
        ok = succeeded(gantry_device_get_entry(i, &entries[i]));
    }
    if (ok) show_entries(entries, count, json);
    free(entries);
    return ok;
}

const command devices_command = {
    .name = "devices",
    .summary = "List the devices and their limits, and say why each absent one is absent",
    .usage = "  gantry devices [--json]\n",
    .examples = "  gantry devices\n"
                "  gantry devices --json\n",
    .run = list_devices,
};
