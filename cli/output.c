#include "output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"

static char *join(const char *directory, size_t length, const char *name) {
    char *path;
    return asprintf(&path, "%.*s/%s", (int)length, directory, name) < 0 ? NULL : path;
}

/* realpath() for a file that doesn't exist yet. */
static char *resolve_new_file(const char *path) {
    const char *slash = strrchr(path, '/');
    char *directory = slash ? join(path, (size_t)(slash - path), ".") : strdup(".");
    char *absolute = directory ? realpath(directory, NULL) : NULL;
    char *resolved = absolute ? join(absolute, strlen(absolute), slash ? slash + 1 : path) : NULL;
    free(directory);
    free(absolute);
    return resolved;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static _Atomic(output_file *) temporaries;

static void remove_temporaries_and_end(int number) {
    for (const output_file *output = temporaries; output; output = output->next) unlink(output->temporary);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the command's parent has it ignore, as nohup does, stays ignored. */
static void catch_interruptions(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue;
        sigaction(numbers[i], &(struct sigaction){.sa_handler = remove_temporaries_and_end}, NULL);
    }
}

static void remember_temporary(output_file *output, char *name) {
    output->temporary = name;
    output->next = temporaries;
    temporaries = output;
}

static void forget_temporary(output_file *output) {
    _Atomic(output_file *) *link = &temporaries;
    while (*link != output) link = &(*link)->next;
    *link = output->next;
    free(output->temporary);
    output->temporary = NULL;
}

static void remove_temporary(output_file *output) {
    if (!output->temporary) return;
    unlink(output->temporary);
    forget_temporary(output);
}

static const char *program_path;

void output_spare(const char *path) {
    program_path = path;
}

/* The program's headers can only be told by their names. */
static bool is_source(const char *path, const struct stat *file) {
    static const char *const extensions[] = {".c", ".cl", ".cu", ".cuh", ".h", ".hip", ".hpp", ".inc", ".inl"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof extensions / sizeof *extensions; i++)
        if (strcmp(extension, extensions[i]) == 0) return true;
    struct stat program;
    return program_path && stat(program_path, &program) == 0 && program.st_dev == file->st_dev &&
           program.st_ino == file->st_ino;
}

bool output_prepare(output_file *output, const char *path) {
    *output = (output_file){.path = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) return FAIL_ERRNO("write", path);
    if (exists && S_ISDIR(status.st_mode)) return FAIL("system_error", "cannot write '%s': it is a folder", path);
    if (exists && !S_ISREG(status.st_mode)) return true;

    output->mode = exists ? status.st_mode & 0777 : default_mode();
    output->resolved = exists ? realpath(path, NULL) : resolve_new_file(path);
    if (!output->resolved) return FAIL_ERRNO("write", path);
    if (exists && is_source(output->resolved, &status))
        return FAIL_USAGE("writing '%s' would replace a program's source; give another name", path);

    /* Making a file is the only sure test. It goes at once, since the kernel may crash or be interrupted. */
    FILE *trial = output_open(output);
    if (!trial) return false;
    fclose(trial);
    remove_temporary(output);
    return true;
}

bool output_is_same_file(const output_file *first, const output_file *second) {
    return first->resolved && second->resolved && strcmp(first->resolved, second->resolved) == 0;
}

static FILE *open_temporary(output_file *output) {
    char *name = join(output->resolved, (size_t)(strrchr(output->resolved, '/') - output->resolved), ".gantry-XXXXXX");
    catch_interruptions();
    int descriptor = name ? mkstemp(name) : -1;
    if (descriptor < 0) {
        free(name);
        return NULL;
    }
    remember_temporary(output, name);
    fchmod(descriptor, output->mode); /* it fails only on file systems that keep no modes */
    FILE *file = fdopen(descriptor, "wb");
    if (!file) close(descriptor);
    return file;
}

FILE *output_open(output_file *output) {
    FILE *file = output->resolved ? open_temporary(output) : fopen(output->path, "wb");
    if (!file) failure_record_errno("write", output->path);
    return file;
}

bool output_close(output_file *output, FILE *file) {
    bool written = !ferror(file) && fflush(file) == 0 && (!output->temporary || fsync(fileno(file)) == 0);
    if (!written) failure_record_errno("write", output->path);
    return (fclose(file) == 0 || FAIL_ERRNO("write", output->path)) && written;
}

bool output_commit(output_file *output) {
    if (!output->temporary) return true;
    if (rename(output->temporary, output->resolved) != 0) return FAIL_ERRNO("write", output->path);
    forget_temporary(output);
    return true;
}

void output_free(output_file *output) {
    remove_temporary(output);
    free(output->resolved);
}
