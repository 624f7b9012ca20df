/* The work is done by gantry-lower, which lies beside this program. lower/program/main.c describes its answer. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "failure.h"
#include "output.h"

#define PROGRAM "gantry-lower"

enum { EXIT_NOT_LOADED = 127 };

/* What is still unread of the answer. */
typedef struct answer {
    const char *at, *end;
} answer;

static bool find_program(char path[PATH_MAX]) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof PROGRAM);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (!slash) return FAIL_ERRNO("read", "/proc/self/exe");
    memcpy(slash + 1, PROGRAM, sizeof PROGRAM);
    return access(path, F_OK) == 0 ||
           FAIL("compiler_not_found",
                "there is no %s, which is built only where LLVM 22 is found; install llvm-22-dev and lld-22 "
                "(scripts/install-packages does), then run make again",
                path);
}

static bool run_program(const char *const *arguments, int output, int *status) {
    signal(SIGCHLD, SIG_DFL); /* if it was left ignored, the status would be lost */
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) return FAIL_MEMORY();
    pid_t child;
    int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error) error = posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return (!error && waitpid(child, status, 0) == child) || FAIL_ERRNO("run", arguments[0]);
}

static bool check_ending(int status, const char *input) {
    if (WIFEXITED(status))
        return WEXITSTATUS(status) != EXIT_NOT_LOADED ||
               FAIL("compiler_not_found", PROGRAM " can't load LLVM 22's library; install libllvm22");
    int number = WTERMSIG(status);
    if (number != SIGSEGV && number != SIGABRT && number != SIGILL && number != SIGBUS && number != SIGFPE)
        return FAIL("system_error", PROGRAM " was stopped: %s", strsignal(number));
    return FAIL("invalid_program", "LLVM crashed on %s (%s): it is damaged, or has something that its target lacks",
                input, strsignal(number));
}

/* NULL if no whole field is left. */
static const char *take_field(answer *rest) {
    const char *field = rest->at, *end = memchr(field, '\0', (size_t)(rest->end - field));
    if (end) rest->at = end + 1;
    return end ? field : NULL;
}

static bool fail_without_answer(void) {
    return FAIL("system_error", PROGRAM " ended without an answer");
}

static bool take_failure(answer rest) {
    const char *reason = take_field(&rest), *message = take_field(&rest);
    if (!reason || !message) return fail_without_answer();
    return FAIL(strcmp(reason, "invalid_argument") == 0 ? FAILURE_USAGE : reason, "%s", message);
}

static void show_kernels(answer kernels, const char *path, json_writer *json) {
    if (json) json_string(json, "output", path), json_open_array(json, "kernels");
    if (!json) printf("Wrote %s\n  scratch  kernel\n", path);
    for (const char *symbol, *fact; (symbol = take_field(&kernels)) && (fact = take_field(&kernels));) {
        if (!json) {
            printf("  %-8s %s\n", fact, symbol);
            continue;
        }
        json_open_object(json, NULL);
        json_string(json, "name", symbol);
        json_string(json, "uses_scratch", fact);
        json_close_object(json);
    }
    if (json) json_close_array(json);
}

static bool take_product(answer rest, output_file *output, json_writer *json) {
    answer kernels = rest;
    const char *field;
    do field = take_field(&rest);
    while (field && *field);
    if (!field) return fail_without_answer();
    kernels.end = rest.at;
    FILE *file = output_open(output);
    if (!file) return false;
    fwrite(rest.at, 1, (size_t)(rest.end - rest.at), file);
    if (!output_close(output, file) || !output_commit(output)) return false;
    show_kernels(kernels, output->path, json);
    return true;
}

static bool read_answer(int descriptor, int status, output_file *output, json_writer *json) {
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size <= 0 || status > 1) return fail_without_answer();
    char *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) return FAIL_MEMORY();
    answer whole = {bytes, bytes + size};
    bool ok = status == 0 ? take_product(whole, output, json) : take_failure(whole);
    munmap(bytes, (size_t)size);
    return ok;
}

static bool lower_into(const char *program, const command_options *options, output_file *output, json_writer *json) {
    const char *const arguments[] = {program, options->operands.words[0], output->path, options->architecture, NULL};
    int descriptor = memfd_create(PROGRAM, MFD_CLOEXEC), status;
    if (descriptor < 0) return FAIL_ERRNO("run", program);
    bool ok = run_program(arguments, descriptor, &status) && check_ending(status, arguments[1]) &&
              read_answer(descriptor, WEXITSTATUS(status), output, json);
    close(descriptor);
    return ok;
}

static bool run_lower(const command_options *options, json_writer *json) {
    if (options->operands.count == 0 || !options->output) return FAIL_USAGE("lower needs a file IN and -o OUT");
    char program[PATH_MAX];
    output_file output = {0};
    bool ok = find_program(program) && output_prepare(&output, options->output) &&
              lower_into(program, options, &output, json);
    output_free(&output);
    return ok;
}

const command lower_command = {
    .name = "lower",
    .summary = "Turn SYCL's scratch placeholder in LLVM IR into local memory, and mark the kernels that use it",
    .usage = "  gantry lower IN -o OUT [OPTION]...\n\n"
             "IN is textual IR or bitcode for NVPTX, SPIR or AMDGPU. OUT's extension chooses IR (.ll, .bc), PTX\n"
             "(.ptx), SPIR-V (.spv), an AMD object (.o) or a linked AMD code object (.hsaco, .co).\n",
    .examples = "  gantry lower kernels.ll -o kernels.ptx\n"
                "  gantry lower kernels.bc -o kernels.spv --json\n"
                "  gantry lower kernels.bc -o kernels.hsaco --architecture gfx942\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_LOWER,
    .max_operands = 1,
    .run = run_lower,
};
