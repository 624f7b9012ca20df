/* The gantry command: finds the command, runs it, and turns its outcome into a report and an exit status. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "failure.h"
#include "output.h"

enum { EXIT_USAGE = 2 };

static const command *const commands[] = {
#define ENTRY(name) &name##_command,
    COMMANDS(ENTRY)
#undef ENTRY
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static const command *find_command(const char *name) {
    for (int i = 0; name && i < COMMAND_COUNT; i++)
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
    return NULL;
}

static void print_overview(void) {
    puts("Plan and launch compute kernels on any device.\n\nUsage:\n  gantry COMMAND [OPTION]...\n"
         "  gantry COMMAND --help\n  gantry --version\n\nCommands:");
    for (int i = 0; i < COMMAND_COUNT; i++) printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nExamples:");
    for (int i = 0; i < COMMAND_COUNT; i++)
        printf("%.*s\n", (int)strcspn(commands[i]->examples, "\n"), commands[i]->examples);
    puts("\nA refusal or a failure exits with 1, and bad usage with 2.");
}

static void print_help(const command *chosen) {
    printf("%s.\n\nUsage:\n%s\nOptions:\n", chosen->summary, chosen->usage);
    options_print_help(chosen->option_sets | OPTIONS_COMMON);
    printf("\nExamples:\n%s", chosen->examples);
}

static bool run_with_options(const command *chosen, char **words, json_writer *json) {
    command_options options;
    bool ok = options_parse(chosen->name, chosen->option_sets | OPTIONS_COMMON, words, &options);
    if (ok && options.operands.count > chosen->max_operands)
        ok = FAIL_USAGE("%s has no use for '%s'", chosen->name, options.operands.words[chosen->max_operands]);
    if (ok && options.operands.count) output_spare(options.operands.words[0]);
    ok = ok && chosen->run(&options, json);
    options_free(&options);
    return ok;
}

static bool dispatch(char **words, json_writer *json) {
    const command *chosen = find_command(words[0]);
    if (chosen) return run_with_options(chosen, words + 1, json);
    if (!words[0]) return FAIL_USAGE("name a command");
    if (words[0][0] == '-') return FAIL_USAGE("name a command before '%s'", words[0]);
    return FAIL_USAGE("there is no command '%s'", words[0]);
}

/* Answers --help and --version, whatever else is on the line. */
static bool answer_question(char **words) {
    if (!words[0]) return false;
    if (strcmp(words[0], "--version") == 0) {
        printf("gantry %s\n", gantry_version());
        return true;
    }
    bool topic_follows = strcmp(words[0], "help") == 0 || words[0][0] == '-';
    if (strcmp(words[0], "help") != 0 && !options_include(words, "--help") && !options_include(words, "-h"))
        return false;
    const command *topic = find_command(words[topic_follows]);
    if (topic) print_help(topic);
    if (!topic && topic_follows) print_overview();
    return topic || topic_follows;
}

static int report_failure(char **words, json_writer *json) {
    bool is_usage = strcmp(failure_reason(), FAILURE_USAGE) == 0;
    if (json) {
        json_rewind(json);
        json_open_object(json, "error");
        json_string(json, "reason", failure_reason());
        json_string(json, "message", failure_message());
        json_close_object(json);
    } else {
        const command *chosen = find_command(words[0]);
        fprintf(stderr, "gantry: %s: %s\n", failure_reason(), failure_message());
        if (is_usage) fprintf(stderr, "Try 'gantry %s%s--help'.\n", chosen ? chosen->name : "", chosen ? " " : "");
    }
    return is_usage ? EXIT_USAGE : EXIT_FAILURE;
}

static int run_command_line(char **words) {
    json_writer writer = {0}, *json = options_include(words, "--json") ? &writer : NULL;
    int status = dispatch(words, json) ? EXIT_SUCCESS : report_failure(words, json);
    return json && !json_finish(json) ? EXIT_FAILURE : status;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); /* so that a file past the process's limit is an error like a full disk */
    char **words = argv + (argc > 0);
    int status = answer_question(words) ? EXIT_SUCCESS : run_command_line(words);
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fprintf(stderr, "gantry: system_error: cannot write to standard output: %s\n", strerror(errno ? errno : EIO));
    return EXIT_FAILURE;
}
