/* Runs csmith's random programs as kernels, and compares each checksum with that from the host's compiler alone. */
#include <ftw.h>
#include <gantry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/process.h"

#define KERNEL TEST_SOURCE_DIR "/tests/random/checksum.c"

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };
typedef enum outcome { PASSED, FAILED, TOO_LONG, OUTCOME_COUNT } outcome;

static const char usage[] = "usage: random_programs --device NAME FIRST LAST [COMPILER-OPTION]...\n"
                            "       random_programs --for TARGETS FIRST LAST [COMPILER-OPTION]...\n"
                            "Tries each seed from FIRST to LAST. With --for, it only compiles them.\n";

typedef struct trial {
    const char *targets;
    gantry_device *device;
    gantry_queue *queue;
    uint32_t *sum;
    gantry_program_options options;
} trial;

/* `output` gets what it printed, in place of what it held. */
static gantry_process_outcome run(const char *const *arguments, gantry_buffer *output) {
    gantry_process_outcome result = GANTRY_PROCESS_FAILED;
    gantry_buffer_truncate(output, 0);
    unlink("output");
    if (gantry_process_run(arguments, "output", &result) != GANTRY_OK ||
        gantry_file_read("output", 1 << 24, output) != GANTRY_OK)
        gantry_buffer_append_text(output, gantry_last_error()->message);
    return result;
}

/* By default csmith has bit-fields, unions, packed structs, volatiles, pointers among globals and gotos. */
static bool generate(const char *seed, gantry_buffer *message) {
    return run((const char *const[]){CSMITH, "--seed", seed, "--no-argc", "--max-funcs", "4", "--max-block-depth", "4",
                                     "--max-array-len-per-dim", "5", "--output", "program.c", NULL},
               message) == GANTRY_PROCESS_SUCCEEDED;
}

static outcome run_on_host(uint32_t *sum, gantry_buffer *message) {
    const char *const compile[] = {HOST_COMPILER, "-w", "-fsigned-char", "-I.", "-I", CSMITH_HEADERS,
                                   (KERNEL),      "-o", "host",          NULL};
    if (run(compile, message) != GANTRY_PROCESS_SUCCEEDED) return FAILED;
    gantry_process_outcome result = run((const char *const[]){"./host", NULL}, message);
    *sum = (uint32_t)strtoul(gantry_buffer_text(message), NULL, 16);
    gantry_buffer_truncate(message, 0);
    return result == GANTRY_PROCESS_SUCCEEDED ? PASSED : result == GANTRY_PROCESS_KILLED ? TOO_LONG : FAILED;
}

static gantry_status run_on_device(const trial *self, uint32_t *sum) {
    gantry_program *program = NULL;
    gantry_kernel *kernel = NULL;
    gantry_status status = gantry_program_load(self->device, KERNEL, &self->options, &program);
    if (status == GANTRY_OK) status = gantry_program_get_kernel(program, "checksum", &kernel);
    if (status == GANTRY_OK)
        status = gantry_launch(self->queue, kernel,
                               &(gantry_launch_desc)GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(self->sum)));
    if (status == GANTRY_OK) status = gantry_queue_copy(self->queue, sum, self->sum, sizeof *sum);
    if (status == GANTRY_OK) status = gantry_queue_wait(self->queue);
    gantry_kernel_release(kernel);
    gantry_program_release(program);
    return status;
}

static outcome report_error(gantry_buffer *message) {
    gantry_buffer_append_text(message, gantry_last_error()->message);
    return FAILED;
}

static outcome try_seed(const trial *self, const char *seed, gantry_buffer *message) {
    if (!generate(seed, message)) return FAILED;
    if (self->targets) {
        gantry_bundle_desc bundle = {sizeof bundle, .path = "bundle", .targets = self->targets};
        return gantry_bundle_build(KERNEL, &self->options, &bundle) == GANTRY_OK ? PASSED : report_error(message);
    }
    uint32_t expected, actual = 0;
    outcome on_host = run_on_host(&expected, message);
    if (on_host != PASSED) return on_host;
    if (run_on_device(self, &actual) != GANTRY_OK) return report_error(message);
    gantry_buffer_format(message, "the checksum is %x, and %x on the host", actual, expected);
    return actual == expected ? PASSED : FAILED;
}

static int try_seeds(const trial *self, unsigned long first, unsigned long last) {
    int counts[OUTCOME_COUNT] = {0};
    for (unsigned long number = first; number <= last; number++) {
        char seed[24];
        gantry_buffer message = {0};
        snprintf(seed, sizeof seed, "%lu", number);
        outcome result = try_seed(self, seed, &message);
        counts[result]++;
        if (result == FAILED) {
            char kept[48];
            snprintf(kept, sizeof kept, "seed-%s.c", seed);
            rename("program.c", kept);
            printf("FAILED %s\n  %s\n", kept, gantry_buffer_text(&message));
        }
        gantry_buffer_free(&message);
    }
    printf("%d passed, %d failed, %d too long to run\n", counts[PASSED], counts[FAILED], counts[TOO_LONG]);
    return counts[FAILED] || !counts[PASSED] ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

/* The folder stays if it holds a program that failed. */
static int try_in_new_folder(const trial *self, unsigned long first, unsigned long last) {
    char name[] = "random-XXXXXX", folder[PATH_MAX];
    if (!mkdtemp(name) || !realpath(name, folder) || chdir(folder) != 0) {
        perror("cannot make a folder here");
        return EXIT_FAILURE;
    }
    int status = try_seeds(self, first, last);
    if (status == EXIT_SUCCESS)
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    else
        printf("Those that failed are in %s\n", folder);
    return status;
}

static int open_device(trial *self, const char *name) {
    if (gantry_device_open(name, &self->device) == GANTRY_OK &&
        gantry_queue_create(self->device, &self->queue) == GANTRY_OK &&
        gantry_memory_allocate(self->device, GANTRY_MEMORY_DEVICE, sizeof *self->sum, (void **)&self->sum) == GANTRY_OK)
        return EXIT_SUCCESS;
    bool is_absent = strcmp(gantry_last_error()->reason, "device_not_found") == 0;
    printf("%s: %s\n", is_absent ? "skipped" : "FAILED", gantry_last_error()->message);
    return is_absent ? EXIT_SKIPPED : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc < 5 || (strcmp(argv[1], "--device") != 0 && strcmp(argv[1], "--for") != 0)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    trial self = {.targets = strcmp(argv[1], "--for") == 0 ? argv[2] : NULL,
                  .options = {sizeof self.options, GANTRY_PROGRAM_NO_CACHE,
                              .include_directories = (const char *const[]){".", CSMITH_HEADERS, NULL},
                              .compiler_options = (const char *const *)argv + 5}};
    int status = self.targets ? EXIT_SUCCESS : open_device(&self, argv[2]);
    if (status == EXIT_SUCCESS)
        status = try_in_new_folder(&self, strtoul(argv[3], NULL, 10), strtoul(argv[4], NULL, 10));
    if (self.sum) gantry_memory_free(self.device, self.sum);
    gantry_queue_release(self.queue);
    gantry_device_release(self.device);
    return status;
}
