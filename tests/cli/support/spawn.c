#include "cli/support/spawn.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64, LINE_BYTES = 4096, CAPTURE_BYTES = 1 << 16, EXIT_NOT_RUN = 127 };

const char *formatted(const char *format, ...) {
    static char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

const char *path_of(const char *name) {
    static char path[2 * LINE_BYTES];
    snprintf(path, sizeof path, "%s/%s", test_directory(), name);
    return path;
}

bool file_exists(const char *name) {
    return access(path_of(name), F_OK) == 0;
}

uint64_t number_after(const char *text, const char *marker) {
    const char *place = strstr(text, marker);
    if (!place) FAIL("\"%s\" lacks \"%s\"", text, marker);
    place += strlen(marker);
    return strtoull(place + strcspn(place, "0123456789"), NULL, 10);
}

static void split_words(char *line, char **words) {
    for (int count = 0; *(line += strspn(line, " ")); count++) {
        EXPECT(count < MAX_WORDS);
        bool quoted = *line == '\'';
        words[count] = line += quoted;
        line += strcspn(line, quoted ? "'" : " ");
        if (*line) *line++ = '\0';
    }
}

static bool redirect(int descriptor, const char *path) {
    return dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), descriptor) >= 0;
}

static const char *read_capture(const char *name, char *text) {
    FILE *file = fopen(path_of(name), "r");
    text[file ? fread(text, 1, CAPTURE_BYTES - 1, file) : 0] = '\0';
    if (file) fclose(file);
    remove(path_of(name));
    return text;
}

pid_t start_gantry(const char *line, const char *output_path) {
    char copy[LINE_BYTES], *words[MAX_WORDS + 2] = {GANTRY_COMMAND};
    snprintf(copy, sizeof copy, "%s", line);
    split_words(copy, words + 1);
    if (!file_exists("samples.c"))
        EXPECT(symlink(TEST_SOURCE_DIR "/tests/cli/kernels/samples.c", path_of("samples.c")) == 0);

    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0) {
        if (chdir(test_directory()) == 0 && setenv("GANTRY_DEVICE", "cpu", 1) == 0 &&
            redirect(STDOUT_FILENO, output_path) && redirect(STDERR_FILENO, "stderr"))
            execv(words[0], words);
        _exit(EXIT_NOT_RUN);
    }
    return child;
}

command_result spawn_gantry_with_output(const char *line, const char *output_path) {
    static char output[CAPTURE_BYTES], errors[CAPTURE_BYTES];
    pid_t child = start_gantry(line, output_path);
    int status;
    EXPECT(waitpid(child, &status, 0) == child);
    command_result result = {WEXITSTATUS(status), read_capture("stdout", output), read_capture("stderr", errors)};
    if (!WIFEXITED(status)) FAIL("gantry %s: ended by signal %d\n%s", line, WTERMSIG(status), errors);
    /* A sanitizer exits with 1, which a test may be expecting. */
    if (strstr(errors, "Sanitizer") || strstr(errors, ": runtime error: ")) FAIL("gantry %s:\n%s", line, errors);
    return result;
}

command_result spawn_gantry(const char *line) {
    return spawn_gantry_with_output(line, "stdout");
}

static command_result expect_status(const char *file, int at, const char *line, int status) {
    command_result result = spawn_gantry(line);
    if (result.status != status)
        test_fail(file, at, "gantry %s: exited with %d, not %d\n%s%s", line, result.status, status, result.output,
                  result.errors);
    return result;
}

const char *expect_prints(const char *file, int at, const char *line, const char *const *parts) {
    command_result result = expect_status(file, at, line, 0);
    for (; *parts; parts++) test_contains(file, at, result.output, *parts);
    return result.output;
}

static void expect_start(const char *file, int at, const char *text, const char *start) {
    if (strncmp(text, start, strlen(start)) != 0) test_fail(file, at, "\"%s\" doesn't start with \"%s\"", text, start);
}

void expect_fails(const char *file, int at, const char *line, const char *reason, const char *part) {
    int status = strcmp(reason, "usage") == 0 ? 2 : 1;
    char text[2 * LINE_BYTES];
    command_result result = expect_status(file, at, line, status);
    snprintf(text, sizeof text, "gantry: %s: ", reason);
    expect_start(file, at, result.errors, text);
    test_contains(file, at, result.errors, part);
    test_text(file, at, result.output, "");

    snprintf(text, sizeof text, "%s --json", line);
    result = expect_status(file, at, text, status);
    snprintf(text, sizeof text, "{\"error\": {\"reason\": \"%s\", \"message\": \"", reason);
    expect_start(file, at, result.output, text);
    test_text(file, at, strchr(result.output, '\n'), "\n");
    test_contains(file, at, result.output, "\"}}\n");
}
