/* A run that is cut short leaves its outputs as they were. */
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/support/arrays.h"
#include "cli/support/spawn.h"

static const uint8_t old[] = {1, 2, 3, 4};

/* Gives how many files match, and the size of the first. */
static size_t find(const char *pattern, off_t *bytes) {
    glob_t found;
    struct stat status = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (count) stat(found.gl_pathv[0], &status);
    globfree(&found);
    if (bytes) *bytes = status.st_size;
    return count;
}

static void expect_untouched(void) {
    EXPECT_ARRAY("kept.npy", "|u1", "(4,)", old, sizeof old);
    EXPECT_EQUAL(find(path_of(".gantry-*"), NULL), 0);
}

static void interrupt(const char *line, bool (*is_under_way)(pid_t), int number) {
    write_array("kept.npy", "|u1", "(4,)", old, sizeof old);
    signal(number, SIG_DFL); /* a shell has a background job ignore SIGINT */
    pid_t child = start_gantry(line, "stdout");
    int status;
    while (!is_under_way(child)) {
        EXPECT_EQUAL(waitpid(child, &status, WNOHANG), 0);
        usleep(1000);
    }
    EXPECT(kill(child, number) == 0 && waitpid(child, &status, 0) == child);
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == number);
    expect_untouched();
}

static bool has_started_a_thread(pid_t child) {
    return find(formatted("/proc/%d/task/*", child), NULL) > 1;
}

static bool has_written_a_temporary(pid_t child) {
    (void)child;
    off_t bytes;
    return find(path_of(".gantry-*"), &bytes) && bytes > 0;
}

TEST(ctrl_c_ends_a_kernel_that_hangs) {
    test_write_file("k.c",
                    "#include <gantry/kernel.h>\n"
                    "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL volatile char *p) { while (!*p) {} }\n");
    interrupt("run k.c k --range 1 out=kept.npy:u8:2", has_started_a_thread, SIGINT);
}

/* The command stops at the pipe, which nothing reads. */
TEST(a_signal_between_two_outputs_leaves_neither) {
    EXPECT(mkfifo(path_of("pipe"), 0600) == 0);
    const char *line = "run samples.c copy --range 2 out=kept.npy:u8:2 out=pipe:u8:2";
    interrupt(line, has_written_a_temporary, SIGINT);
    interrupt(line, has_written_a_temporary, SIGTERM);
}

TEST(a_limit_on_file_sizes_is_an_error) {
    struct rlimit before;
    write_array("kept.npy", "|u1", "(4,)", old, sizeof old);
    EXPECT(getrlimit(RLIMIT_FSIZE, &before) == 0);
    EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 << 20, before.rlim_max}) == 0);
    command_result result = spawn_gantry("run samples.c leave --range 1 out=kept.npy:u8:8M");
    EXPECT(setrlimit(RLIMIT_FSIZE, &before) == 0);
    EXPECT_EQUAL(result.status, 1);
    EXPECT_CONTAINS(result.errors, "cannot write 'kept.npy': File too large");
    expect_untouched();
}
