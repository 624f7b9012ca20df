#include "tune/store/store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/heap.h"
#include "unit/plan_fixture.h"

/* Worked out from docs/tuning.md by another program. A change here would lose every user's results. */
#define FILE_NAME "19ea2d5d1e80012c10994bbad04a07aa8566a1aa1fe089ded48bc57eb1b7c92d.txt"

static const gantry_device_facts device = {
    .description = "Example GPU", .architecture = "sm_90", .driver = "CUDA 13.0"};
static gantry_digest program;
static const gantry_tuning_key key = {&device, &program, "scale"};
static gantry_buffer content;

/* The path, the order of the defines and the use of the cache are no part of a program's identity. */
static void begin(void) {
    gantry_source source = {"anywhere.c", "the source", strlen("the source"), (const char *[]){"B", "A=1", NULL}, NULL};
    program = gantry_tuning_identify_program(
        &(gantry_compile_request){&source, .flags = GANTRY_PROGRAM_FAST_MATH | GANTRY_PROGRAM_NO_CACHE,
                                  .options = (const char *[]){"-O2", NULL}},
        &(gantry_artifact){0});
    EXPECT(setenv("GANTRY_TUNING_DIR", test_directory(), 1) == 0);
}

/* The text lasts until the next call. */
static char *read_text(const char *path) {
    gantry_buffer_truncate(&content, 0);
    EXPECT_OK(gantry_file_read(path, 1 << 20, &content));
    return content.data;
}

static char *version_1(void) {
    return read_text(TEST_SOURCE_DIR "/tests/data/tuning_version_1.txt");
}

static const char *install(const char *text) {
    const char *path = test_write_file(FILE_NAME, text);
    EXPECT(chmod(path, 0600) == 0);
    return path;
}

/* The stored shape as one number, such as 128001004 for 128x1 with 4 items a thread, or 0. */
static uint64_t shape_for(uint32_t units, const gantry_launch_desc *launch) {
    gantry_tunings tunings = {0};
    EXPECT_OK(gantry_tuning_load(&key, &tunings));
    const gantry_tuned_shape *tuned = gantry_tunings_find(&tunings, units, launch);
    gantry_launch_shape shape = tuned ? tuned->shape : (gantry_launch_shape){{0}, 0};
    gantry_heap_free(tunings.items);
    return (shape.group_size[0] * UINT64_C(1000) + shape.group_size[1]) * 1000 + shape.items_per_thread;
}

static bool store(uint8_t log2_size, uint32_t items) {
    gantry_tuning_record record = {.tuning.tuned = {{{log2_size}}, {{32, 1, 1}, items}}, .applies = true};
    return gantry_tuning_store(&key, &record);
}

TEST(version_1_keeps_its_meaning) {
    begin();
    install(version_1());
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(1000000))), 128001004);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(1000000), .group_size = {128})), 128001004);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(1000000), .group_size = {64})), 64001008);
    EXPECT_EQUAL(shape_for(16, LAUNCH(GANTRY_RANGE(1 << 20))), 1024001001);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(513, 4096))), 4064001);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(1000000), .group_size = {32})), 0);
    EXPECT_EQUAL(shape_for(8, LAUNCH(GANTRY_RANGE(1000000))), 0);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE((1 << 20) + 1))), 0);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_GROUPS(1000000))), 0);

    gantry_tune_options options = {.define_choices = (const char *[]){"A=1,2", "C=3", NULL}};
    gantry_tuning_record record = {.tuning.tuned.size_class = {{20}},
                                   .search = gantry_tuning_identify_search(LAUNCH(GANTRY_RANGE(1000000)), &options)};
    EXPECT(gantry_tuning_recall(&key, &record));
    EXPECT_TEXT(record.defines, "A=2 C=3");
    EXPECT(record.budget == 1000000000 && record.nanoseconds == 4000 && record.untuned_nanoseconds == 9000);
}

TEST(unknown_and_unfinished_lines_are_kept) {
    begin();
    const char *text = "gantry-tuning 1\nsomething new\n\n12345678 shape units=0 cla", *path = install(text);
    EXPECT(store(5, 2));
    EXPECT(strncmp(read_text(path), text, strlen(text)) == 0);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(32))), 32001002);
}

TEST(a_later_version_is_left_alone) {
    begin();
    char *text = version_1();
    *strchr(text, '1') = '2';
    const char *path = install(text);
    gantry_digest before = gantry_digest_of(content.data, content.size);
    EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(1000000))), 0);
    EXPECT(!store(5, 2));
    read_text(path);
    gantry_digest after = gantry_digest_of(content.data, content.size);
    EXPECT(memcmp(&before, &after, sizeof before) == 0);
}

TEST(damage_never_makes_up_a_shape) {
    begin();
    size_t size = strlen(version_1()), lost = 0;
    for (size_t i = 0; i < 2 * size; i++) {
        char *text = version_1();
        text[i / 2] = (char)(i % 2 ? 0 : text[i / 2] ^ 1);
        install(text);
        uint64_t shape = shape_for(0, LAUNCH(GANTRY_RANGE(1024, 4096)));
        EXPECT(shape == 4064001 || shape == 0);
        lost += shape == 0;
        EXPECT(store(5, 2));
        EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(32))), 32001002);
    }
    EXPECT(lost > 0 && lost < size);
}

/* The line that follows begins with a checksum, which may look like the missing version. */
TEST(a_file_that_was_cut_short_in_its_heading_takes_new_results) {
    begin();
    for (uint32_t items = 1; items <= 16; items++) {
        install(GANTRY_TUNING_HEADING);
        EXPECT(store(5, items));
        EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(32))), 32001000 + items);
    }
}

TEST(processes_keep_each_others_results) {
    enum { PROCESSES = 4, EACH = 15 };
    begin();
    for (uint32_t process = 0; process < PROCESSES; process++) {
        pid_t child = fork();
        EXPECT(child >= 0);
        if (child) continue;
        bool stored = true;
        for (uint32_t i = process * EACH; i < (process + 1) * EACH; i++) stored &= store((uint8_t)i, i + 1);
        _exit(!stored);
    }
    for (int process = 0, status; process < PROCESSES; process++) EXPECT(wait(&status) > 0 && status == 0);
    for (uint32_t i = 0; i < PROCESSES * EACH; i++)
        EXPECT_EQUAL(shape_for(0, LAUNCH(GANTRY_RANGE(UINT64_C(1) << i))), 32001001 + i);
}
