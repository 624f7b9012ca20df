/* The compile cache's folder and files: where they are, whom they trust, and how they fail. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "support/fake_compiler.h"

enum { OTHER_USER = 65534 };

static bool disk_is_full, renames_are_late;

/* The library is linked statically, so these two stand in for the C library's. */
ssize_t write(int descriptor, const void *data, size_t size) { // NOLINT(readability-inconsistent-*)
    if (!disk_is_full) return syscall(SYS_write, descriptor, data, size);
    if (lseek(descriptor, 0, SEEK_CUR) == 0) return syscall(SYS_write, descriptor, data, size / 2);
    errno = ENOSPC;
    return -1;
}

int renameat(int from, const char *old_name, int to, const char *name) { // NOLINT(readability-inconsistent-*)
    return renames_are_late ? 0 : (int)syscall(SYS_renameat2, from, old_name, to, name, 0);
}

static char entry[4200];

/* Leaves the path of the first in `entry`. */
static size_t count_files(const char *folder) {
    glob_t found;
    snprintf(entry, sizeof entry, "%s/*", folder);
    if (glob(entry, 0, NULL, &found) != 0) return 0;
    snprintf(entry, sizeof entry, "%s", found.gl_pathv[0]);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void begin_with_entry(void) {
    fake_begin("int a;");
    EXPECT_MISS_THEN_HIT();
    EXPECT_EQUAL(count_files(fake.cache), 1);
}

static void overwrite_entry(const char *data, size_t size) {
    int file = open(entry, O_WRONLY | O_TRUNC);
    EXPECT(file >= 0 && gantry_file_write_descriptor(file, data, size) && close(file) == 0);
}

static unsigned mode_of(const char *path) {
    struct stat status;
    EXPECT(stat(path, &status) == 0);
    return status.st_mode & 07777;
}

TEST(the_folder_follows_the_environment) {
    fake_begin("int a;");
    EXPECT(chdir(test_directory()) == 0);
    setenv("HOME", test_directory(), 1);
    setenv("XDG_CACHE_HOME", test_directory(), 1);
    EXPECT_MISS_THEN_HIT();
    EXPECT_EQUAL(count_files("new/cache"), 1);
    setenv("GANTRY_CACHE_DIR", "", 1);
    EXPECT_MISS_THEN_HIT();
    EXPECT_EQUAL(count_files("gantry"), 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    EXPECT_MISS_THEN_HIT();
    EXPECT_EQUAL(count_files(".cache/gantry"), 1);
    unsetenv("HOME");
    EXPECT_UNCACHED();
}

TEST(folders_and_files_are_private) {
    mode_t mask = umask(0);
    begin_with_entry();
    umask(mask);
    EXPECT_EQUAL(mode_of(fake.cache), 0700);
    EXPECT_EQUAL(mode_of(entry), 0600);
}

TEST(what_others_can_write_is_never_read) {
    begin_with_entry();
    for (mode_t bit = S_IWOTH; bit <= S_IWGRP; bit <<= 3) {
        EXPECT(chmod(fake.cache, 0700 | bit) == 0);
        EXPECT_UNCACHED();
        EXPECT(chmod(fake.cache, 0755) == 0 && fake_hits());
        EXPECT(chmod(entry, 0600 | bit) == 0);
        EXPECT_MISS_THEN_HIT();
    }
}

TEST(what_others_own_is_never_read) {
    begin_with_entry();
    if (chown(entry, OTHER_USER, OTHER_USER) != 0) test_skip("only root can give a file away");
    EXPECT_MISS_THEN_HIT();
    EXPECT(chown(fake.cache, OTHER_USER, OTHER_USER) == 0);
    EXPECT_UNCACHED();
}

TEST(an_entry_must_be_a_plain_file) {
    begin_with_entry();
    const char *moved = test_write_file("moved", "");
    EXPECT(rename(entry, moved) == 0 && symlink(moved, entry) == 0);
    EXPECT_MISS_THEN_HIT();
    EXPECT(unlink(entry) == 0 && mkfifo(entry, 0600) == 0);
    EXPECT_MISS_THEN_HIT();
    EXPECT(unlink(entry) == 0 && mkdir(entry, 0700) == 0);
    EXPECT_UNCACHED();
    EXPECT_EQUAL(count_files(fake.cache), 1);
}

TEST(a_damaged_entry_is_rebuilt) {
    begin_with_entry();
    gantry_buffer good = {0};
    EXPECT_OK(gantry_file_read(entry, SIZE_MAX, &good));
    for (size_t i = 0; i < good.size; i++) {
        overwrite_entry(good.data, i);
        EXPECT_MISS_THEN_HIT();
        good.data[i] ^= 0x40;
        overwrite_entry(good.data, good.size);
        good.data[i] ^= 0x40;
        EXPECT_MISS_THEN_HIT();
    }
    overwrite_entry(good.data, good.size + 1);
    EXPECT_MISS_THEN_HIT();

    /* A sound entry under another program's name. */
    EXPECT(unlink(entry) == 0);
    fake_set_text("int b;");
    EXPECT(!fake_hits() && count_files(fake.cache) == 1);
    overwrite_entry(good.data, good.size);
    EXPECT_MISS_THEN_HIT();
    gantry_buffer_free(&good);
}

TEST(a_folder_that_cannot_be_made_only_costs_time) {
    fake_begin("int a;");
    test_write_file("new", "a file in the way");
    (void)GANTRY_FAIL(UNSUPPORTED, "an earlier failure");
    EXPECT_UNCACHED();
    EXPECT_TEXT(gantry_last_error()->message, "an earlier failure");
}

/* Permissions don't bind root, so root acts as another user, who then owns the cache. */
TEST(a_read_only_folder_still_gives_hits) {
    begin_with_entry();
    bool is_root = geteuid() == 0;
    EXPECT(chdir(fake.cache) == 0 && chmod(".", 0500) == 0);
    setenv("GANTRY_CACHE_DIR", ".", 1);
    if (is_root && (chown(entry, OTHER_USER, 0) != 0 || chown(".", OTHER_USER, 0) != 0 || seteuid(OTHER_USER) != 0))
        test_skip("there is no other user to act as");
    bool old_hits = fake_hits();
    fake_set_text("int b;");
    bool new_hits = fake_hits();
    new_hits |= fake_hits();
    EXPECT((!is_root || seteuid(0) == 0) && chmod(".", 0700) == 0);
    EXPECT(old_hits && !new_hits);
}

TEST(a_full_disk_leaves_nothing_behind) {
    fake_begin("int a;");
    disk_is_full = true;
    EXPECT_UNCACHED();
    disk_is_full = false;
    EXPECT_EQUAL(count_files(fake.cache), 0);
    EXPECT_MISS_THEN_HIT();
}

TEST(a_file_size_limit_raises_no_signal) {
    fake_begin("int a;");
    struct rlimit limit;
    EXPECT(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, limit.rlim_max}) == 0);
    fake_hits();
    EXPECT(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    EXPECT_EQUAL(count_files(fake.cache), 0);
}

TEST(a_rename_that_is_slow_to_show_only_costs_time) {
    fake_begin("int a;");
    renames_are_late = true;
    EXPECT_UNCACHED();
    renames_are_late = false;
    EXPECT_MISS_THEN_HIT();
}

/* Removing the entry keeps writers racing with readers and with each other. */
static void *load_repeatedly(void *wrong_results) {
    for (int i = 0; i < 100; i++) {
        gantry_artifact compiled = {0};
        if (i % 4 == 0) unlink(entry);
        if (gantry_build(&fake_compiler, &fake.request, &compiled) != GANTRY_OK || !fake_is_right(&compiled))
            ++*(atomic_int *)wrong_results;
        gantry_artifact_free(&compiled);
    }
    return NULL;
}

static bool load_from_threads(void) {
    pthread_t threads[3];
    atomic_int wrong_results = 0;
    int started = 0;
    while (started < 3 && pthread_create(&threads[started], NULL, load_repeatedly, &wrong_results) == 0) started++;
    for (int i = 0; i < started; i++) pthread_join(threads[i], NULL);
    return started == 3 && wrong_results == 0;
}

TEST(processes_and_threads_share_the_folder) {
    static char text[50000];
    memset(text, 'x', sizeof text - 1);
    fake_begin(text);
    EXPECT(!fake_hits() && count_files(fake.cache) == 1);
    for (int i = 0; i < 3; i++)
        if (fork() == 0) _exit(!load_from_threads());
    for (int i = 0; i < 3; i++) {
        int status;
        EXPECT(wait(&status) > 0 && status == 0);
    }
    EXPECT(fake_hits());
    EXPECT_EQUAL(count_files(fake.cache), 1);
}
