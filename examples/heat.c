/* Heat spreads over a square plate whose rim is held at zero. Each MPI rank has a band of the rows, on its own device.
 * In each step one queue computes the band's two outer rows and trades them with the neighbours, while another computes
 * the rest. The result is the same, bit for bit, for any number of ranks.
 *
 *     mpirun -n 4 heat [SIDE STEPS [FILE]]
 */
#include <gantry.h>

#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "heat_source.h"

enum { ABOVE, BELOW, MAX_SIDE = 40000, MAX_STEPS = 100000000 };

static const double rate = 0.2;

/* Rows 1 to `rows` are this rank's. Row 0 and the last are the halo: copies of its neighbours' rows, or the rim. The
 * first and last columns are rim too. */
typedef struct band {
    int side, rank, ranks, rows, neighbours[2];
    uint64_t width, row_bytes;
    gantry_device *device;
    gantry_queue *outer, *inner;
    gantry_kernel *diffuse;
    double *now, *next;            /* on the device */
    double *sent[2], *received[2]; /* pinned, so that copying them blocks neither the host nor the other queue */
} band;

static int first_row(const band *own, int rank) {
    return (int)((int64_t)own->side * rank / own->ranks);
}

static double *row_of(const band *own, double *cells, int row) {
    return cells + (uint64_t)row * own->width;
}

static double *allocate(const band *own, gantry_memory_kind kind, int rows) {
    void *cells;
    CHECK(gantry_memory_allocate(own->device, kind, (uint64_t)rows * own->row_bytes, &cells));
    return cells;
}

static double *allocate_on_host(const band *own, int rows) {
    double *cells = calloc((size_t)rows, own->row_bytes);
    if (cells) return cells;
    perror("heat");
    exit(EXIT_FAILURE);
}

/* The plate starts as a wave that keeps its shape and only fades, so the right answer is known. */
static double wave(const band *own, int column, int row) {
    double angle = M_PI / (own->side + 1);
    return sin(2 * angle * column) * sin(3 * angle * row);
}

static double fading(const band *own, int steps) {
    double angle = M_PI / (own->side + 1);
    return pow(1 + rate * (2 * cos(2 * angle) + 2 * cos(3 * angle) - 4), steps);
}

static void open_device(band *own) {
    gantry_device_info device = GANTRY_INIT(gantry_device_info);
    CHECK(gantry_device_open(NULL, &own->device)); /* each rank of a node gets another GPU, while there are enough */
    CHECK(gantry_device_get_info(own->device, &device));
    CHECK(gantry_queue_create(own->device, &own->outer));
    CHECK(gantry_queue_create(own->device, &own->inner));

    /* Otherwise a cell's rounding could depend on the shape of the launch that it falls in. */
    gantry_program_options options = {.struct_size = sizeof options, .flags = GANTRY_PROGRAM_NO_FMA};
    gantry_program *program;
    gantry_program_info loaded = GANTRY_INIT(gantry_program_info);
    CHECK(gantry_program_create(own->device, "heat.c", heat_source, heat_source_size, &options, &program));
    CHECK(gantry_program_get_kernel(program, "diffuse", &own->diffuse));
    CHECK(gantry_program_get_info(program, &loaded));
    gantry_program_release(program);
    printf("rank %d: %d rows on %s, kernel %s\n", own->rank, own->rows, device.name,
           loaded.from_cache ? "from the cache" : "compiled");
}

static void fill_band(band *own) {
    own->now = allocate(own, GANTRY_MEMORY_DEVICE, own->rows + 2);
    own->next = allocate(own, GANTRY_MEMORY_DEVICE, own->rows + 2);
    for (int end = ABOVE; end <= BELOW; end++) {
        own->sent[end] = allocate(own, GANTRY_MEMORY_PINNED, 1);
        own->received[end] = allocate(own, GANTRY_MEMORY_PINNED, 1);
    }
    double *cells = allocate_on_host(own, own->rows + 2);
    for (int row = 0, on_plate = first_row(own, own->rank); row < own->rows + 2; row++, on_plate++) {
        if (on_plate == 0 || on_plate > own->side) continue;
        for (int column = 1; column <= own->side; column++)
            row_of(own, cells, row)[column] = wave(own, column, on_plate);
    }
    CHECK(gantry_queue_copy(own->outer, own->now, cells, (uint64_t)(own->rows + 2) * own->row_bytes));
    CHECK(gantry_queue_copy(own->outer, own->next, cells, (uint64_t)(own->rows + 2) * own->row_bytes));
    CHECK(gantry_queue_wait(own->outer));
    free(cells);
}

static void diffuse_rows(const band *own, gantry_queue *queue, int first, int count) {
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(own->side, count), .offset = {1, (uint64_t)first},
                                              GANTRY_ARGS(rate, own->width, own->now, own->next));
    CHECK(gantry_launch(queue, own->diffuse, &launch));
}

static void trade_halos(const band *own) {
    const int halo_rows[2] = {0, own->rows + 1}, count = (int)own->width;
    for (int to = ABOVE, from = BELOW; to <= BELOW; to++, from--) {
        MPI_Sendrecv(own->sent[to], count, MPI_DOUBLE, own->neighbours[to], 0, own->received[from], count, MPI_DOUBLE,
                     own->neighbours[from], 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (own->neighbours[from] == MPI_PROC_NULL) continue;
        CHECK(gantry_queue_copy(own->outer, row_of(own, own->next, halo_rows[from]), own->received[from],
                                own->row_bytes));
    }
}

/* Each queue's kernels read a row that the other's wrote in the step before. The inner queue is held back by the host,
 * which waited for the outer rows in that step; the outer queue follows an event. */
static void step(band *own) {
    diffuse_rows(own, own->outer, 1, 1);
    if (own->rows > 1) diffuse_rows(own, own->outer, own->rows, 1);
    CHECK(gantry_queue_copy(own->outer, own->sent[ABOVE], row_of(own, own->next, 1), own->row_bytes));
    CHECK(gantry_queue_copy(own->outer, own->sent[BELOW], row_of(own, own->next, own->rows), own->row_bytes));

    gantry_event *inner_done;
    if (own->rows > 2) diffuse_rows(own, own->inner, 2, own->rows - 2);
    CHECK(gantry_queue_record_event(own->inner, &inner_done));

    CHECK(gantry_queue_wait(own->outer));
    trade_halos(own);
    CHECK(gantry_queue_follow_event(own->outer, inner_done));
    gantry_event_release(inner_done);

    double *old = own->now;
    own->now = own->next;
    own->next = old;
}

/* Gives rank 0 the plate's rows, and each other rank its own. */
static double *gather(const band *own) {
    double *cells = allocate_on_host(own, own->rank == 0 ? own->side : own->rows);
    CHECK(gantry_queue_copy(own->outer, cells, row_of(own, own->now, 1), (uint64_t)own->rows * own->row_bytes));
    CHECK(gantry_queue_wait(own->outer));
    if (own->rank != 0) MPI_Send(cells, own->rows * (int)own->width, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    for (int rank = 1; own->rank == 0 && rank < own->ranks; rank++) {
        int first = first_row(own, rank), count = (first_row(own, rank + 1) - first) * (int)own->width;
        MPI_Recv(row_of(own, cells, first), count, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return cells;
}

static bool check_plate(const band *own, double *cells, int steps) {
    double height = fading(own, steps);
    long wrong = 0;
    for (int row = 1; row <= own->side; row++)
        for (int column = 1; column <= own->side; column++)
            wrong += !(fabs(row_of(own, cells, row - 1)[column] - height * wave(own, column, row)) < 1e-9);
    printf("%d x %d cells after %d steps: %ld wrong\n", own->side, own->side, steps, wrong);
    return wrong == 0;
}

static bool save_plate(const band *own, const double *cells, const char *path) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(cells, own->row_bytes, (size_t)own->side, file) == (size_t)own->side;
    if (file && fclose(file) == 0 && written) return true;
    perror(path);
    return false;
}

static void close_band(band *own) {
    double *memory[] = {own->now, own->next, own->sent[0], own->sent[1], own->received[0], own->received[1]};
    for (size_t i = 0; i < sizeof memory / sizeof *memory; i++) CHECK(gantry_memory_free(own->device, memory[i]));
    gantry_kernel_release(own->diffuse);
    gantry_queue_release(own->outer);
    gantry_queue_release(own->inner);
    gantry_device_release(own->device);
}

static bool simulate(band *own, int steps, const char *path) {
    own->width = (uint64_t)own->side + 2;
    own->row_bytes = own->width * sizeof(double);
    own->rows = first_row(own, own->rank + 1) - first_row(own, own->rank);
    own->neighbours[ABOVE] = own->rank > 0 ? own->rank - 1 : MPI_PROC_NULL;
    own->neighbours[BELOW] = own->rank + 1 < own->ranks ? own->rank + 1 : MPI_PROC_NULL;
    open_device(own);
    fill_band(own);
    for (int i = 0; i < steps; i++) step(own);
    double *cells = gather(own);
    bool ok = own->rank != 0 || (check_plate(own, cells, steps) && (!path || save_plate(own, cells, path)));
    free(cells);
    close_band(own);
    return ok;
}

static bool parse_count(const char *text, int least, int most, int *count) {
    char *end;
    long value = strtol(text, &end, 10);
    *count = (int)value;
    return end > text && !*end && value >= least && value <= most;
}

int main(int argc, char **argv) {
    band own = {.side = 1000};
    int steps = 200, status = 2;
    int threads; /* Gantry has threads of its own, which never call MPI */
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &own.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &own.ranks);
    bool parsed = argc == 1 || ((argc == 3 || argc == 4) && parse_count(argv[1], 1, MAX_SIDE, &own.side) &&
                                parse_count(argv[2], 0, MAX_STEPS, &steps));
    if (parsed && own.side >= own.ranks)
        status = simulate(&own, steps, argc == 4 ? argv[3] : NULL) ? EXIT_SUCCESS : EXIT_FAILURE;
    else if (own.rank == 0)
        fprintf(stderr,
                "usage: heat [SIDE STEPS [FILE]]\n"
                "  SIDE  cells along the plate, from the number of ranks to %d\n"
                "  FILE  gets the result: SIDE rows of SIDE + 2 doubles\n",
                MAX_SIDE);
    MPI_Finalize();
    return status;
}
