/* Each suite reports its rows, or why it is skipped. What it leaves in a workspace is freed afterwards. */
#ifndef BENCH_SUITES_SUITES_H
#define BENCH_SUITES_SUITES_H

void launch_suite(void);
void shapes_suite(void);
void other_shapes_suite(void);

#endif
