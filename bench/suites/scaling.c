/* Time and memory for each of N things, at two sizes. A cost that is linear has a ratio of 1. */
#include <stdio.h>
#include <stdlib.h>

#include "suites/suites.h"
#include "support/check.h"
#include "support/host.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/tally.h"

enum { GROWTH = 10, ROUNDS = 7 };

typedef struct trial {
    tally *sums;
    gantry_kernel *kernel;
    uint32_t count;
    double start_time, start_bytes;
    /* For each thing, from the run that took most. Later runs find room that a driver has kept from earlier ones. */
    double bytes;
} trial;

static void begin(trial *self) {
    host_trim_heap();
    self->start_bytes = (double)host_resident_bytes();
    self->start_time = now_microseconds();
}

/* Call it while the things still exist. */
static double end(trial *self) {
    double microseconds = now_microseconds() - self->start_time;
    double bytes = ((double)host_resident_bytes() - self->start_bytes) / self->count;
    if (bytes > self->bytes) self->bytes = bytes;
    return microseconds / self->count;
}

static double sample_launches(void *state) {
    trial *self = state;
    begin(self);
    tally_launch(self->sums, self->kernel, self->count);
    CHECK(gantry_queue_wait(self->sums->space->queue));
    double microseconds = end(self);
    tally_check(self->sums, "launches");
    return microseconds;
}

static double sample_graph(void *state) {
    trial *self = state;
    gantry_queue *queue = self->sums->space->queue;
    gantry_launch_desc launch = TALLY_LAUNCH(self->sums);
    gantry_graph *graph;
    begin(self);
    CHECK(gantry_graph_create(queue, &graph));
    for (uint32_t i = 0; i < self->count; i++) CHECK(gantry_graph_add_launch(graph, self->kernel, &launch, NULL));
    CHECK(gantry_graph_replay(queue, graph));
    CHECK(gantry_queue_wait(queue));
    double microseconds = end(self);

    gantry_graph_release(graph);
    self->sums->launches += self->count;
    tally_check(self->sums, "a graph");
    return microseconds;
}

static const char *program_path(uint32_t kernels) {
    return label(BENCH_BINARY_DIR "/kernels_%u.c", kernels);
}

/* Kernel number k does the work of k + 1 launches of the tally's. */
static void write_program(uint32_t kernels) {
    FILE *file = fopen(program_path(kernels), "w");
    if (!file) FAIL("cannot write %s", program_path(kernels));
    fputs("#include <gantry/kernel.h>\n", file);
    for (uint32_t k = 0; k < kernels; k++)
        fprintf(file,
                "GANTRY_KERNEL void kernel_%u(gantry_item item, uint32_t a, GANTRY_GLOBAL const uint32_t *x,\n"
                "    GANTRY_GLOBAL uint32_t *y) { y[item.id[0]] += %u * a * x[item.id[0]]; }\n",
                k, k + 1);
    if (fclose(file) != 0) FAIL("cannot write %s", program_path(kernels));
}

static double sample_kernels(void *state) {
    trial *self = state;
    const char *path = program_path(self->count);
    gantry_kernel **kernels = checked_calloc(self->count, sizeof *kernels);
    gantry_program *program;
    begin(self);
    CHECK(gantry_program_load(self->sums->space->device, path, NULL, &program));
    for (uint32_t k = 0; k < self->count; k++)
        CHECK(gantry_program_get_kernel(program, label("kernel_%u", k), &kernels[k]));
    double microseconds = end(self);

    for (uint32_t k = 0; k < self->count; k++) {
        tally_launch(self->sums, kernels[k], 1);
        self->sums->launches += k;
        gantry_kernel_release(kernels[k]);
    }
    tally_check(self->sums, "a program of many kernels");
    gantry_program_release(program);
    free(kernels);
    return microseconds;
}

enum { LINES_FOR_A_KERNEL = 10 };

/* Each @ stands for the kernel's number. */
static const char kernel_lines[] =
    "#define ROWS_@ (@ % 7 + 1)\n"
    "typedef struct { gantry_f32x4 v; gantry_bf16 gains[ROWS_@]; } part_@;\n"
    "GANTRY_FUNCTION float weigh_@(const part_@ *p, int i) { return (p->v * 2).x * p->gains[i]; }\n"
    "GANTRY_KERNEL void kernel_@(gantry_group_item item, const part_@ *in, float *out) {\n"
    "    GANTRY_LOCAL float tile[ROWS_@][32];\n"
    "    for (int i = 0; i < ROWS_@; i++) tile[i][item.local_id[0]] = weigh_@(in + item.id[0], i);\n"
    "    gantry_group_barrier(item);\n"
    "    float sum = gantry_group_reduce_add(item, sqrt(tile[0][31 - item.local_id[0]]));\n"
    "    if (item.local_id[0] == 0) out[item.group_id[0]] += sum;\n"
    "}\n";

static void write_lines(FILE *file, uint32_t lines) {
    for (uint32_t k = 0; k < lines / LINES_FOR_A_KERNEL; k++)
        for (const char *at = kernel_lines; *at; at++) *at == '@' ? fprintf(file, "%u", k) : fputc(*at, file);
}

/* With no device, a program is read and checked, and no compiler runs. */
static double sample_lines(void *state) {
    trial *self = state;
    char *text;
    size_t bytes;
    FILE *file = open_memstream(&text, &bytes);
    if (file) write_lines(file, self->count);
    if (!file || fclose(file) != 0) FAIL("out of memory");

    gantry_program *program;
    gantry_program_options options = {sizeof options, .flags = GANTRY_PROGRAM_NO_CACHE};
    begin(self);
    CHECK(gantry_program_create(NULL, "lines.c", text, bytes, &options, &program));
    double microseconds = end(self);

    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    CHECK(gantry_program_get_info(program, &info));
    if (info.kernel_count != self->count / LINES_FOR_A_KERNEL) FAIL("%u kernels were read", info.kernel_count);
    gantry_program_release(program);
    free(text);
    return microseconds;
}

static void compare(const char *thing, double (*sample)(void *), trial common, uint32_t count) {
    trial small = common, large = common;
    small.count = count;
    large.count = GROWTH * count;
    contender field[] = {{sample, .state = &small}, {sample, .state = &large}};
    measure(field, COUNT_OF(field), ROUNDS);

    const char *many = label("of %u", large.count), *few = label("of %u", small.count);
    report_row((row){label("time for each %s", thing), "us", field[1].result, many, few, field[0].result});
    report_row(
        (row){label("memory for each %s", thing), "B", {.median = large.bytes}, many, few, {.median = small.bytes}});
}

/* The first graph starts parts of a driver, at a cost that is no part of any size's. */
static void warm_up(trial common) {
    common.count = 1;
    sample_graph(&common);
}

void scaling_suite(void) {
    workspace *space = workspace_begin(NULL);
    if (!space) return;
    tally sums = tally_create(space);
    trial common = {&sums, .kernel = workspace_kernel(space, workspace_load(space, TALLY_PATH), TALLY_KERNEL)};
    warm_up(common);
    uint32_t launches = settings.quick ? 50 : 1000, kernels = settings.quick ? 1 : 4;
    compare("queued launch", sample_launches, common, launches);
    compare("graph node", sample_graph, common, launches);
    compare("line of source", sample_lines, common, settings.quick ? 100 : 5000);

    for (uint32_t count = kernels; count <= GROWTH * kernels; count *= GROWTH) {
        write_program(count);
        if (!workspace_fill_cache(space, program_path(count))) return;
    }
    compare("cached kernel", sample_kernels, common, kernels);
}
