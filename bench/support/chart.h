/* A bar chart of ratios, as SVG. */
#ifndef BENCH_SUPPORT_CHART_H
#define BENCH_SUPPORT_CHART_H

void chart_add(const char *suite, const char *measure, const char *baseline, double ratio);

/* Forgets the bars. `path` may be NULL. */
void chart_finish(const char *path);

#endif
