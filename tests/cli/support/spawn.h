/* Runs the gantry command as a user would: in test_directory(), where kernels/samples.c is at hand as samples.c, and
 * with the CPU as the default device. A line's words are parted by spaces; 'single quotes' keep a word whole. */
#ifndef TESTS_CLI_SUPPORT_SPAWN_H
#define TESTS_CLI_SUPPORT_SPAWN_H

#include <stdbool.h>
#include <sys/types.h>

#include "support/test.h"

/* Its strings last until the next run. */
typedef struct command_result {
    int status;
    const char *output, *errors;
} command_result;

command_result spawn_gantry(const char *line);
command_result spawn_gantry_with_output(const char *line, const char *output_path);

/* Doesn't wait. Its errors go to the file "stderr". */
pid_t start_gantry(const char *line, const char *output_path);

/* The command succeeds, and its output holds each of the strings that follow. Gives the output. */
#define EXPECT_PRINTS(line, ...) expect_prints(__FILE__, __LINE__, line, (const char *const[]){__VA_ARGS__, NULL})
#define EXPECT_RUNS(line) expect_prints(__FILE__, __LINE__, line, (const char *const[]){NULL})

/* With --json and without, it fails with this reason and the exit status for it, and the message holds `part`. */
#define EXPECT_FAILS(line, reason, part) expect_fails(__FILE__, __LINE__, line, reason, part)
#define EXPECT_USAGE(line, part) EXPECT_FAILS(line, "usage", part)

/* The text lasts until the next call. */
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A name's path in test_directory(), which lasts until the next call. */
const char *path_of(const char *name);
bool file_exists(const char *name);

/* The first number that follows `marker` in the text. */
uint64_t number_after(const char *text, const char *marker);

const char *expect_prints(const char *file, int at, const char *line, const char *const *parts);
void expect_fails(const char *file, int at, const char *line, const char *reason, const char *part);

#endif
