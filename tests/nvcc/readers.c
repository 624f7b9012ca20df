#include <stdio.h>

#include "base/file.h"
#include "base/numbers.h"
#include "formats/native.h"
#include "ptx/facts.h"
#include "support/damage.h"
#include "toolchain/detect.h"

#define YES GANTRY_FACT_YES
#define NO GANTRY_FACT_NO
#define UNKNOWN GANTRY_FACT_UNKNOWN

static const char *const builds[] = {"plain", "debug", "relocatable"};
static gantry_arena arena; /* lasts for the whole program */

static gantry_source load(const char *build, const char *extension) {
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/nvcc/%s.%s", TEST_BINARY_DIR, build, extension);
    gantry_buffer content = {0};
    EXPECT_OK(gantry_file_read(path, GANTRY_MAX_BINARY_BYTES, &content));
    gantry_source source = {
        .path = build, .data = gantry_arena_copy(&arena, content.data, content.size), .size = content.size};
    gantry_buffer_free(&content);
    EXPECT(source.data);
    return source;
}

static gantry_program_facts read_facts(const char *build, gantry_format format) {
    gantry_source source = load(build, format == GANTRY_FORMAT_PTX ? "ptx" : "cubin");
    gantry_format detected;
    EXPECT_OK(gantry_format_detect(&source, &detected));
    EXPECT_EQUAL(detected, format);
    gantry_program_facts facts;
    EXPECT_OK((format == GANTRY_FORMAT_PTX ? gantry_ptx_read : gantry_cubin_read)(&source, &arena, &facts));
    EXPECT_EQUAL(facts.architecture, strcmp(build, "debug") == 0 ? 80 : 90);
    return facts;
}

static const gantry_kernel_facts *find(const gantry_program_facts *facts, const char *name) {
    for (uint32_t i = 0; i < facts->kernel_count; i++)
        if (strcmp(facts->kernels[i].name, name) == 0) return &facts->kernels[i];
    FAIL("there is no kernel %s", name);
}

static void expect_uses(const gantry_program_facts *facts, const char *name, gantry_fact scratch, gantry_fact barrier) {
    const gantry_kernel_facts *kernel = find(facts, name);
    if (kernel->uses_scratch != scratch || kernel->uses_grid_barrier != barrier)
        FAIL("%s has scratch %d and grid barrier %d", name, kernel->uses_scratch, kernel->uses_grid_barrier);
}

TEST(ptx_shows_scratch_and_grid_barriers_in_every_build) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(builds); i++) {
        gantry_program_facts facts = read_facts(builds[i], GANTRY_FORMAT_PTX);
        expect_uses(&facts, "plain", NO, NO);
        expect_uses(&facts, "static_local", NO, NO);
        expect_uses(&facts, "library_calls", NO, NO);
        expect_uses(&facts, "direct_scratch", YES, NO);
        expect_uses(&facts, "helper_scratch", YES, NO);
        expect_uses(&facts, "grid_sync", NO, YES);
        expect_uses(&facts, "helper_grid_sync", NO, YES);
        expect_uses(&facts, "split_grid_sync", NO, YES);
        expect_uses(&facts, "grid_is_valid", NO, NO);
        expect_uses(&facts, "grid_rank", NO, NO);
        expect_uses(&facts, "histogram", NO, NO);
        expect_uses(&facts, "own_grid_barrier", NO, UNKNOWN);
        expect_uses(&facts, "indirect", UNKNOWN, UNKNOWN);
        EXPECT(find(&facts, "guarded_grid_sync")->uses_grid_barrier != NO);
        EXPECT(find(&facts, "grid_rank_and_atomics")->uses_grid_barrier != YES);
        EXPECT(find(&facts, "generic_block_sync")->uses_grid_barrier != YES);
        EXPECT(find(&facts, "tile_sync")->uses_grid_barrier != YES);
    }
}

TEST(relocatable_ptx_may_lean_on_other_files) {
    gantry_program_facts facts = read_facts("relocatable", GANTRY_FORMAT_PTX);
    expect_uses(&facts, "extern_static_local", NO, NO);
    expect_uses(&facts, "extern_call", UNKNOWN, UNKNOWN);
}

TEST(parameters_lie_where_the_host_compiler_puts_them) {
    static const uint32_t sizes[] = {8, 8, 4, 1, 8, 16, 2}, offsets[] = {0, 8, 16, 20, 24, 32, 48};
    gantry_program_facts facts = read_facts("plain", GANTRY_FORMAT_PTX);
    const gantry_kernel_facts *kernel = find(&facts, "plain");
    EXPECT_EQUAL(kernel->parameter_count, GANTRY_COUNT_OF(sizes));
    for (size_t i = 0; i < GANTRY_COUNT_OF(sizes); i++) {
        EXPECT_EQUAL(kernel->parameters[i].size, sizes[i]);
        EXPECT_EQUAL(kernel->parameters[i].offset, offsets[i]);
    }
    EXPECT_EQUAL(kernel->parameters[4].type, GANTRY_TYPE_FLOAT);
    EXPECT_EQUAL(find(&facts, "large_parameters")->argument_bytes, 5016);
    EXPECT_EQUAL(find(&facts, "empty")->parameter_count, 0);
    EXPECT_TEXT(find(&facts, "blas::scale<float, 4>")->symbol, "_ZN4blas5scaleIfLi4EEEvPT_");
}

TEST(bounds_and_clusters) {
    gantry_program_facts facts = read_facts("plain", GANTRY_FORMAT_CUBIN);
    EXPECT_EQUAL(find(&facts, "bounded")->bound_group_items, 256);
    EXPECT_EQUAL(find(&facts, "clustered")->required_cluster_size[0], 2);
    EXPECT(!find(&facts, "clustered")->needs_cluster);
    EXPECT_EQUAL(find(&facts, "cluster_bounded")->max_cluster_groups, 4);
#if NVCC_MAJOR >= 13
    EXPECT(find(&facts, "any_cluster")->needs_cluster);
    EXPECT_EQUAL(find(&facts, "required")->required_group_size[1], 2);
#endif
}

static void expect_same_interface(const gantry_kernel_facts *cubin, const gantry_kernel_facts *ptx) {
    EXPECT_TEXT(cubin->symbol, ptx->symbol);
    EXPECT_EQUAL(cubin->argument_bytes, ptx->argument_bytes);
    EXPECT_EQUAL(cubin->parameter_count, ptx->parameter_count);
    for (uint32_t i = 0; i < cubin->parameter_count; i++) {
        EXPECT_EQUAL(cubin->parameters[i].size, ptx->parameters[i].size);
        EXPECT_EQUAL(cubin->parameters[i].offset, ptx->parameters[i].offset);
    }
    EXPECT_EQUAL(cubin->bound_group_items, ptx->bound_group_items);
    EXPECT_EQUAL(cubin->max_cluster_groups, ptx->max_cluster_groups);
    EXPECT_EQUAL(cubin->needs_cluster, ptx->needs_cluster);
    for (int i = 0; i < 3; i++) {
        EXPECT_EQUAL(cubin->required_group_size[i], ptx->required_group_size[i]);
        EXPECT_EQUAL(cubin->required_cluster_size[i], ptx->required_cluster_size[i]);
    }
}

TEST(a_cubin_agrees_with_its_ptx) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(builds); i++) {
        gantry_program_facts ptx = read_facts(builds[i], GANTRY_FORMAT_PTX);
        gantry_program_facts cubin = read_facts(builds[i], GANTRY_FORMAT_CUBIN);
        EXPECT_EQUAL(cubin.kernel_count, ptx.kernel_count);
        for (uint32_t k = 0; k < ptx.kernel_count; k++) {
            expect_same_interface(find(&cubin, ptx.kernels[k].name), &ptx.kernels[k]);
            expect_uses(&cubin, ptx.kernels[k].name, UNKNOWN, UNKNOWN);
        }
    }
}

/* The number before `unit` in ptxas's line "Used 10 registers, used 1 barriers, 1200 bytes smem"; 0 if it has none. */
static uint64_t logged(const char *log, const char *symbol, const char *unit) {
    char heading[256];
    snprintf(heading, sizeof heading, "entry function '%s'", symbol);
    const char *entry = strstr(log, heading), *line = entry ? strstr(entry, "Used ") : NULL;
    EXPECT(line);
    const char *number = strstr(line, unit);
    if (!number || number > line + strcspn(line, "\n")) return 0;
    while (number[-1] != ' ') number--;
    return strtoull(number, NULL, 10);
}

TEST(a_cubin_has_the_resources_that_ptxas_reports) {
    for (size_t i = 0; i < 2; i++) {
        gantry_program_facts facts = read_facts(builds[i], GANTRY_FORMAT_CUBIN);
        const char *log = load(builds[i], "log").data;
        for (uint32_t k = 0; k < facts.kernel_count; k++) {
            const gantry_kernel_facts *kernel = &facts.kernels[k];
            EXPECT_EQUAL(kernel->registers, logged(log, kernel->symbol, " registers"));
            EXPECT_EQUAL(kernel->static_local_bytes, logged(log, kernel->symbol, " bytes smem"));
            if (strstr(log, " barriers")) EXPECT_EQUAL(kernel->barriers, logged(log, kernel->symbol, " barriers"));
        }
        EXPECT_EQUAL(find(&facts, "static_local")->static_local_bytes, 1200);
        EXPECT_EQUAL(find(&facts, "named_barriers")->barriers, 5);
    }
}

TEST(an_unlinked_cubin_has_unknown_resources) {
    gantry_program_facts facts = read_facts("relocatable", GANTRY_FORMAT_CUBIN);
    EXPECT_EQUAL(find(&facts, "helper_grid_sync")->registers, 0);
}

TEST(damaged_files_are_read_safely) {
    gantry_source cubin = load("plain", "cubin"), ptx = load("plain", "ptx");
    for (size_t size = cubin.size - 1; size > 0; size = size * 63 / 64)
        EXPECT(!damage_read(gantry_cubin_read, cubin.data, size, 0, 0));
    EXPECT(damage_mutate(gantry_cubin_read, cubin.data, cubin.size, 2000) < 2000);
    EXPECT(damage_mutate(gantry_ptx_read, ptx.data, ptx.size, 200) < 200);
}
