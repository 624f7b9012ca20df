/* Prints results as they come, and keeps them for the JSON file. */
#ifndef BENCH_SUPPORT_REPORT_H
#define BENCH_SUPPORT_REPORT_H

#include <gantry.h>

#include "support/measure.h"

typedef struct row {
    const char *measure, *unit;
    figure gantry;
    const char *detail;        /* how Gantry ran, such as the shape that it chose; may be NULL */
    const char *baseline_name; /* NULL for a row with no baseline */
    figure baseline;
} row;

void report_begin(void);

/* The rows and skips that follow belong to this suite, and the rows to this device. */
void report_suite(const char *name, const char *summary);
void report_device(const gantry_device_info *device);

row row_against(row result, const char *baseline_name, figure baseline);
void report_row(row result);

/* Says what was left out, and why. */
void report_skip(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes the JSON file, unless `path` is NULL. */
void report_end(const char *path);

/* Formats a label into one of a few buffers that are used in turn, so it is good for one row. */
const char *label(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
