/* The compile cache stays within its size, and what a killed compile left goes with the next. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/work_folder.h"
#include "support/fake_compiler.h"

static size_t count_files(const char *folder) {
    char pattern[4300];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Three such entries fit in a MiB. */
static bool hits(char letter) {
    static char text[300000];
    memset(text, letter, sizeof text - 1);
    fake_set_text(text);
    return fake_hits();
}

TEST(the_least_recently_used_go_first) {
    fake_begin("");
    setenv("GANTRY_CACHE_MAX_MIB", "1", 1);
    EXPECT(!hits('a') && !hits('b') && !hits('c') && hits('a'));
    EXPECT(!hits('d'));
    EXPECT_EQUAL(count_files(fake.cache), 3);
    EXPECT(hits('a') && hits('c') && hits('d') && !hits('b'));
    unsetenv("GANTRY_CACHE_MAX_MIB");
    EXPECT(!hits('e') && !hits('f'));
    EXPECT_EQUAL(count_files(fake.cache), 5);
}

TEST(the_files_of_others_stay) {
    fake_begin("");
    EXPECT(!fake_hits());
    test_write_file("new/cache/0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", "not Gantry's");
    test_write_file("new/cache/partial-results", "nor this");
    setenv("GANTRY_CACHE_MAX_MIB", "0", 1);
    EXPECT(!hits('a') && !hits('a'));
    unsetenv("GANTRY_CACHE_MAX_MIB");
    EXPECT_EQUAL(count_files(fake.cache), 2);
}

static void die_in_a_work_folder(void) {
    gantry_work_folder folder;
    if (gantry_work_folder_make(&folder) == GANTRY_OK && mkdirat(folder.descriptor, "inner", 0700) == 0)
        gantry_work_folder_write(&folder, "inner/program.o", "code", 4);
    raise(SIGKILL);
}

TEST(the_next_compile_removes_what_a_killed_one_left) {
    fake_begin("int a;");
    char temporary[4200];
    snprintf(temporary, sizeof temporary, "%s/tmp", test_directory());
    EXPECT(mkdir(temporary, 0700) == 0 && setenv("TMPDIR", temporary, 1) == 0);
    gantry_work_folder live, next;
    EXPECT_OK(gantry_work_folder_make(&live));
    pid_t child = fork();
    if (child == 0) {
        fake.meanwhile = die_in_a_work_folder;
        _exit(fake_hits());
    }
    EXPECT(waitpid(child, NULL, 0) == child);
    test_write_file("new/cache/partial-1-2-3-4", "half an entry");
    EXPECT_EQUAL(count_files(temporary), 2);
    EXPECT_EQUAL(count_files(fake.cache), 2);

    fake_set_text("int b;");
    EXPECT(!fake_hits());
    EXPECT_EQUAL(count_files(fake.cache), 1);
    EXPECT_OK(gantry_work_folder_make(&next));
    gantry_work_folder_remove(&next);
    EXPECT_EQUAL(count_files(temporary), 1);
    EXPECT(access(live.path, F_OK) == 0);
    gantry_work_folder_remove(&live);
    unsetenv("TMPDIR");
}
