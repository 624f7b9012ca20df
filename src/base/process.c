#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static bool is_executable(const char *folder, size_t folder_length, const char *name, char path[PATH_MAX]) {
    int length = snprintf(path, PATH_MAX, "%.*s%s%s", (int)folder_length, folder, folder_length ? "/" : "", name);
    return length > 0 && length < PATH_MAX && access(path, X_OK) == 0 && gantry_file_exists(path);
}

bool gantry_process_find(const char *name, char path[PATH_MAX]) {
    if (strchr(name, '/')) return is_executable("", 0, name, path);
    const char *folders = getenv("PATH");
    if (!folders) folders = "/usr/bin:/bin";
    while (*folders) {
        /* To a shell an empty entry means the working folder, but it is nearly always a slip. */
        size_t length = strcspn(folders, ":");
        if (length && is_executable(folders, length, name, path)) return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

/* The log is a file because a pipe's end can't be awaited: a child that another thread forks would hold it open. */
static int redirect_streams(posix_spawn_file_actions_t *actions, const char *log_path) {
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (error) return error;
    error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    return error ? error : posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
}

/* Ignored and blocked signals are inherited, and a compiler that ignores SIGCHLD can't wait for its own passes. */
static void reset_signals(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
}

static int spawn(const char *const *arguments, const char *log_path, pid_t *child) {
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error) return error;
    reset_signals(&attributes);

    posix_spawn_file_actions_t actions;
    error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = redirect_streams(&actions, log_path);
        if (!error) error = posix_spawn(child, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Even where the status is lost, waitpid returns only once the child has ended. */
static gantry_process_outcome await(pid_t child) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return GANTRY_PROCESS_ENDED;
    if (!WIFEXITED(status)) return GANTRY_PROCESS_KILLED;
    return WEXITSTATUS(status) == 0 ? GANTRY_PROCESS_SUCCEEDED : GANTRY_PROCESS_FAILED;
}

gantry_status gantry_process_run(const char *const *arguments, const char *log_path, gantry_process_outcome *outcome) {
    pid_t child;
    int error = spawn(arguments, log_path, &child);
    if (error) return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, error, "cannot run %s: %s", arguments[0], strerror(error));
    *outcome = await(child);
    return GANTRY_OK;
}
