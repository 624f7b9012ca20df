#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/support/spawn.h"

#define SAXPY "samples.c saxpy --device cpu:h100 --range 5000 "
#define ARRAYS "f32=2 out=x.npy:f32:5000 out=y.npy:f32:5000 "
#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcde"

static void use_own_folders(void) {
    EXPECT(setenv("GANTRY_TUNING_DIR", path_of("tuning"), 1) == 0);
    EXPECT(setenv("GANTRY_CACHE_DIR", path_of("cache"), 1) == 0);
}

TEST(a_winner_is_charted_stored_and_planned_with) {
    use_own_folders();
    command_result result = spawn_gantry("tune " SAXPY ARRAYS "--budget 600");
    EXPECT_EQUAL(result.status, 0);
    EXPECT_TEXT(result.errors, "");
    EXPECT_CONTAINS(result.output, "  <- untuned");
    EXPECT_CONTAINS(result.output, "###");
    EXPECT_CONTAINS(result.output, " more, up to ");
    EXPECT_CONTAINS(result.output, "stored            yes");
    EXPECT(number_after(result.output, "for the ") > 20);
    EXPECT(!file_exists("x.npy") && !file_exists("y.npy"));

    uint64_t size = number_after(result.output, "group size");
    EXPECT_PRINTS("tune " SAXPY ARRAYS, "as stored earlier");
    const char *output = EXPECT_PRINTS("tune --json " SAXPY ARRAYS, "\"stored\": true, \"candidates\": []");
    EXPECT_EQUAL(number_after(output, "\"group_size\": ["), size);
    EXPECT_EQUAL(number_after(EXPECT_RUNS("plan --json " SAXPY), "\"group_size\": ["), size);
    EXPECT_PRINTS("tune --json --again --budget 1e-9 " SAXPY ARRAYS, "\"outcome\": \"timed\", \"nanoseconds\": ");
}

TEST(values_that_disagree_or_fail_are_named) {
    use_own_folders();
    test_write_file("k.c", "#include <gantry/kernel.h>\n#if N == 3\n#error not three\n#endif\n"
                           "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL float *y) { y[item.id[0]] = N; }\n");
    const char *line = "tune k.c k --groups 1 -DN=100 --try N=101,3 --budget 600 --again out=y.npy:f32:1024";
    EXPECT_PRINTS(line, "N=101 disagrees: argument 0 ('y') has 101 at element 0, not 100", "N=3 fails: ", "not three");
    EXPECT(!strstr(EXPECT_PRINTS(formatted("%s --tolerance 0.02 --json", line), "\"failed\""), "disagreed"));
}

TEST(bad_tuning_options) {
    use_own_folders();
    EXPECT_USAGE("tune samples.c", "needs a FILE and a KERNEL");
    EXPECT_USAGE("tune samples.c saxpy", "needs --range or --groups");
    EXPECT_USAGE("tune " SAXPY ARRAYS "--budget 0", "above 0");
    EXPECT_USAGE("tune " SAXPY ARRAYS "--budget 2s", "not '2s'");
    EXPECT_USAGE("tune " SAXPY ARRAYS "--tolerance nan", "not 'nan'");
    EXPECT_USAGE("tune " SAXPY ARRAYS "--try N", "such as TILE=8,16,32");
    EXPECT_USAGE("tune " SAXPY ARRAYS "--try N=1 --try N=2", "N has two lists");
    EXPECT_USAGE("run " SAXPY ARRAYS "--again", "no option '--again'");
    EXPECT_FAILS("tune " SAXPY "f32=2", "argument_mismatch", "saxpy");
}

TEST(clearing_the_cache_deletes_only_its_entries) {
    use_own_folders();
    EXPECT_PRINTS("cache --json", "/cache\", \"ignored\": false, \"entries\": 0, \"bytes\": 0}");
    EXPECT_PRINTS("cache clear --json", "\"entries\": 0");
    EXPECT(!file_exists("cache") && !file_exists("tuning"));

    /* One folder holds both, and the user's own files too. */
    EXPECT(setenv("GANTRY_TUNING_DIR", path_of("cache"), 1) == 0);
    EXPECT_RUNS("tune --budget 1e-9 " SAXPY ARRAYS);
    test_write_file("cache/notes", "GANTRYC");
    test_write_file("cache/" DIGEST "0", "another program's");
    test_write_file("cache/" DIGEST "1/inner", "GANTRYC");
    EXPECT(symlink("notes", path_of("cache/" DIGEST "2")) == 0);
    const char *output = EXPECT_RUNS("cache --json");
    uint64_t bytes = number_after(output, "\"entries\": 1, \"bytes\": ");
    EXPECT(bytes > 1000);
    EXPECT_CONTAINS(strstr(output, "\"tuning\""), "\"entries\": 1,");

    EXPECT_EQUAL(number_after(EXPECT_RUNS("cache clear --json"), "\"entries\": 1, \"bytes\": "), bytes);
    EXPECT_PRINTS("cache", "entries           0\n  bytes             0\nTuning results\n", "entries           1\n");
    EXPECT(file_exists("cache/notes") && file_exists("cache/" DIGEST "0"));
    EXPECT(file_exists("cache/" DIGEST "1/inner") && file_exists("cache/" DIGEST "2"));
    EXPECT_USAGE("cache empty", "not 'empty'");
}

TEST(a_folder_that_others_can_write_is_shown_as_ignored) {
    use_own_folders();
    EXPECT(mkdir(path_of("tuning"), 0700) == 0 && chmod(path_of("tuning"), 0777) == 0);
    EXPECT_PRINTS("cache --json", "/tuning\", \"ignored\": true");
    EXPECT_PRINTS("tune --json --budget 1e-9 " SAXPY ARRAYS, "\"stored\": false");
}
