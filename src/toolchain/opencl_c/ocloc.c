/* ocloc runs as a program of its own. Its library takes over the process's handler of page faults while it compiles,
 * and aborts on one that another thread would have recovered from, as shared memory's are. */
#include "toolchain/opencl_c/ocloc.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/library.h"
#include "base/numbers.h"
#include "base/process.h"
#include "base/work_folder.h"
#include "model/facts.h"
#include "toolchain/opencl_c/folders.h"

static char program[PATH_MAX];
static const char *library_path;

/* Intel's packages put the program in the `bin` of the library's prefix, where its name may end in a version. */
static bool find_beside_library(void) {
    static const char *const names[] = {"../bin/ocloc", "../../bin/ocloc", "../bin/ocloc-*", "../../bin/ocloc-*"};
    bool found = false;
    for (size_t i = 0; !found && i < GANTRY_COUNT_OF(names); i++) {
        char pattern[PATH_MAX];
        glob_t matches = {0};
        snprintf(pattern, sizeof pattern, "%.*s%s", (int)gantry_path_directory_length(library_path), library_path,
                 names[i]);
        found = glob(pattern, GLOB_NOESCAPE | GLOB_NOMAGIC, NULL, &matches) == 0 &&
                gantry_process_find(matches.gl_pathv[matches.gl_pathc - 1], program);
        globfree(&matches);
    }
    return found;
}

static void find(void) {
    char problem[1];
    void *library = gantry_library_open("libocloc.so", problem, sizeof problem);
    if (library) library_path = gantry_library_path(library);
    if (!(library_path && find_beside_library()) && !gantry_process_find("ocloc", program)) *program = '\0';
}

gantry_status gantry_ocloc_find(const char **path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find);
    *path = library_path ? library_path : program;
    if (*program) return GANTRY_OK;
    return GANTRY_FAIL(COMPILER_NOT_FOUND, "Intel's compiler is needed for OpenCL C and portable kernels, and there is "
                                           "no program 'ocloc' beside libocloc.so or on the PATH");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Leaves out blank lines, and what it says of itself. The command comes last, and may have several lines. */
static void append_log(const char *text, gantry_buffer *log) {
    static const char *const chatter[] = {"\n", "Auto-detected target", "Build failed", "Build succeeded"};
    for (const char *next; *text && !starts_with(text, "Command was"); text = next) {
        next = strchrnul(text, '\n');
        next += *next == '\n';
        bool wanted = true;
        for (size_t i = 0; i < GANTRY_COUNT_OF(chatter); i++) wanted &= !starts_with(text, chatter[i]);
        if (wanted) gantry_buffer_append(log, text, (size_t)(next - text));
    }
}

static gantry_status read_log(const char *path, gantry_buffer *log) {
    gantry_buffer whole = {0};
    gantry_status status = gantry_file_read(path, GANTRY_MAX_BINARY_BYTES, &whole);
    if (status == GANTRY_OK) append_log(whole.data, log);
    gantry_buffer_free(&whole);
    return status == GANTRY_OK ? gantry_buffer_check(log) : status;
}

/* Options name some folders by open descriptors, which the child must have too. */
static void pass_folders_on(const char *options) {
    static const char mark[] = "-I /proc/self/fd/";
    for (const char *at = options; (at = strstr(at, mark)); at++)
        fcntl((int)strtol(at + strlen(mark), NULL, 10), F_SETFD, 0);
}

/* Without -q, which would hide the errors too. */
static gantry_status run(const gantry_work_folder *folder, const char *path, const char *device, const char *options,
                         gantry_buffer *spirv, gantry_buffer *log) {
    char source[PATH_MAX], log_path[PATH_MAX], output[PATH_MAX];
    gantry_work_folder_name(folder, "gantry.cl", source);
    gantry_work_folder_name(folder, "log", log_path);
    gantry_work_folder_name(folder, "gantry.spv", output);
    const char *arguments[] = {program,  "compile",           "-spv_only", "-file",    source,       "-device",
                               device,   "-options",          options,     "-out_dir", folder->path, "-output",
                               "gantry", "-output_no_suffix", NULL};
    gantry_process_outcome outcome;
    pass_folders_on(options);
    GANTRY_TRY(gantry_process_run(arguments, log_path, &outcome));
    GANTRY_TRY(read_log(log_path, log));
    if (outcome == GANTRY_PROCESS_KILLED)
        return GANTRY_FAIL(SYSTEM_ERROR, "%s was killed while it compiled %s\n%s", program, path,
                           gantry_buffer_text(log));
    if (outcome == GANTRY_PROCESS_FAILED || !gantry_file_exists(output))
        return GANTRY_FAIL(INVALID_PROGRAM, "%s doesn't compile:\n%s", path, gantry_buffer_text(log));
    return gantry_file_read(output, GANTRY_MAX_BINARY_BYTES, spirv);
}

gantry_status gantry_ocloc_compile(const char *path, const gantry_buffer *text, const char *device, const char *options,
                                   const char *headers, gantry_buffer *spirv, gantry_buffer *log) {
    const char *found;
    GANTRY_TRY(gantry_ocloc_find(&found));
    gantry_work_folder folder = {0};
    gantry_opencl_c_opened opened;
    gantry_status status = gantry_opencl_c_open_folders(options, headers, &opened);
    if (status == GANTRY_OK) status = gantry_work_folder_make(&folder);
    if (status == GANTRY_OK) status = gantry_work_folder_write(&folder, "gantry.cl", text->data, text->size);
    if (status == GANTRY_OK) status = run(&folder, path, device, gantry_buffer_text(&opened.options), spirv, log);
    gantry_work_folder_remove(&folder);
    gantry_opencl_c_close_folders(&opened);
    return status;
}
