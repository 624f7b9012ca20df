/* Processes that want the same entry of a cold cache: one compiles it, and the rest never depend on that one. */
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/fake_compiler.h"
#include "toolchain/cache/claim.h"

enum { WAITERS = 3, COMPILED = 0, FROM_CACHE = 1, FAILED = 2, TIMEOUT_MS = 30000 };

/* Pipes. A child writes to the first when it compiles, and to the second when it first finds a claim held. Its compile
 * ends when it can read from the third. */
static int compiling[2], waiting[2], may_finish[2];
static bool has_no_locks, is_other_node, has_waited;

static void post(const int pipe[2]) {
    if (write(pipe[1], "", 1) != 1) abort();
}

static bool take(const int pipe[2], int timeout_ms) {
    char byte;
    return poll(&(struct pollfd){.fd = pipe[0], .events = POLLIN}, 1, timeout_ms) == 1 && read(pipe[0], &byte, 1) == 1;
}

/* The library is linked statically, so these two stand in for the C library's. */
int flock(int descriptor, int operation) { // NOLINT(readability-inconsistent-*)
    errno = ENOSYS;
    if (has_no_locks) return -1;
    if (syscall(SYS_flock, descriptor, operation) == 0) return 0;
    if (operation & LOCK_SH) return -1;
    if (!has_waited) post(waiting);
    has_waited = true;
    return -1;
}

int uname(struct utsname *name) {
    *name = (struct utsname){0};
    name->nodename[0] = is_other_node ? 'b' : 'a';
    return 0;
}

static void pause_in_compile(void) {
    post(compiling);
    take(may_finish, TIMEOUT_MS);
}

static void begin(const char *text) {
    fake_begin(text);
    has_no_locks = is_other_node = has_waited = false;
    EXPECT(pipe(compiling) == 0 && pipe(waiting) == 0 && pipe(may_finish) == 0);
}

static pid_t start_loading(void) {
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child) return child;
    fake.meanwhile = pause_in_compile;
    gantry_artifact compiled = {0};
    if (gantry_build(&fake_compiler, &fake.request, &compiled) != GANTRY_OK) _exit(FAILED);
    if (!fake_is_right(&compiled)) abort();
    _exit(compiled.from_cache ? FROM_CACHE : COMPILED);
}

/* Returns the one that is compiling, once the others all wait for it. */
static pid_t start_all(void) {
    pid_t holder = start_loading();
    EXPECT(take(compiling, TIMEOUT_MS));
    for (int i = 0; i < WAITERS; i++) start_loading();
    for (int i = 0; i < WAITERS; i++) EXPECT(take(waiting, TIMEOUT_MS));
    return holder;
}

static int count_files(void) {
    DIR *listing = opendir(fake.cache);
    EXPECT(listing);
    int count = 0;
    for (const struct dirent *file; (file = readdir(listing));) count += file->d_name[0] != '.';
    closedir(listing);
    return count;
}

static void expect_endings(int compiled, int from_cache, int failed) {
    int counts[FAILED + 1] = {0};
    for (int i = 0; i <= WAITERS; i++) post(may_finish);
    for (int status; wait(&status) > 0;) {
        EXPECT(WIFEXITED(status) && WEXITSTATUS(status) <= FAILED);
        counts[WEXITSTATUS(status)]++;
    }
    EXPECT_EQUAL(counts[COMPILED], compiled);
    EXPECT_EQUAL(counts[FROM_CACHE], from_cache);
    EXPECT_EQUAL(counts[FAILED], failed);
    EXPECT_EQUAL(count_files(), !failed);
}

TEST(one_compiles_for_all) {
    begin("int a;");
    start_all();
    expect_endings(1, WAITERS, 0);
}

TEST(one_takes_over_from_a_holder_that_dies) {
    begin("int a;");
    pid_t holder = start_all();
    EXPECT(kill(holder, SIGKILL) == 0 && waitpid(holder, NULL, 0) == holder);
    EXPECT(take(compiling, TIMEOUT_MS));
    expect_endings(1, WAITERS - 1, 0);
}

TEST(after_a_failure_the_rest_fail_together_not_in_turn) {
    begin("#error");
    start_all();
    post(may_finish);
    for (int i = 0; i < WAITERS; i++) EXPECT(take(compiling, TIMEOUT_MS / 2));
    expect_endings(0, 0, WAITERS + 1);
}

TEST(a_holder_that_never_ends_is_given_up_on) {
    begin("int a;");
    gantry_digest key = {0};
    gantry_claim held, wanted;
    gantry_claim_begin(&key, 0, &held);
    gantry_claim_begin(&key, 20, &wanted);
    EXPECT(has_waited);
    gantry_claim_end(&wanted);
    EXPECT_EQUAL(count_files(), 1);
    gantry_claim_end(&held);
    EXPECT_EQUAL(count_files(), 0);
}

TEST(another_node_does_not_wait) {
    begin("int a;");
    start_loading();
    EXPECT(take(compiling, TIMEOUT_MS));
    is_other_node = true;
    EXPECT(!fake_hits() && !has_waited);
    expect_endings(1, 0, 0);
}

TEST(another_program_does_not_wait) {
    begin("int a;");
    pid_t holder = start_loading();
    EXPECT(take(compiling, TIMEOUT_MS));
    fake_set_text("int b;");
    EXPECT(!fake_hits() && !has_waited);
    post(may_finish);
    EXPECT(waitpid(holder, NULL, 0) == holder);
}

TEST(a_file_system_without_locks_still_caches) {
    begin("int a;");
    has_no_locks = true;
    EXPECT_MISS_THEN_HIT();
    EXPECT_EQUAL(count_files(), 1);
}
