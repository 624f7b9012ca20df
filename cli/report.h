/* What several commands show, as JSON and for a person. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "json.h"
#include "target.h"

/* Rows of a two-column table. report_label leaves the line for the caller to finish. */
void report_label(const char *label);
void report_row(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_sizes(const char *label, const uint64_t *sizes, uint32_t count);
void report_triple(const char *label, const uint32_t sizes[3]);

/* The kernel and the device. */
void report_heading(const launch_target *target);
void report_plan(const launch_target *target, const gantry_plan *plan);
void report_plan_json(json_writer *json, const launch_target *target, const gantry_plan *plan);

/* A bar that is full at `longest`, padded to its full width. */
void report_bar(uint64_t value, uint64_t longest);

/* A bar for each resource: how many groups it alone would keep resident. */
void report_residency_chart(const gantry_plan *plan);

/* `limits` are for 1, 2 and 3 dimensions: {"1": [x], "2": [x, y], "3": [x, y, z]}. */
void report_limits_json(json_writer *json, const char *key, const gantry_extent_limit limits[3]);
void report_limit(const char *label, const gantry_extent_limit *limit);

#endif
