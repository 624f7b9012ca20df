#include "link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "model/facts.h"

enum { OBJECT, LINKED, LOG, FILE_COUNT };

static gantry_status fail_with_log(const char *path) {
    gantry_buffer log = {0};
    gantry_status status = gantry_file_read(path, GANTRY_MAX_SOURCE_BYTES, &log);
    if (status == GANTRY_OK) status = GANTRY_FAIL(INVALID_PROGRAM, "the code object doesn't link:\n%s", log.data);
    gantry_buffer_free(&log);
    return status;
}

static gantry_status link_files(const char *linker, char paths[FILE_COUNT][PATH_MAX], const gantry_buffer *object,
                                gantry_buffer *product) {
    FILE *file = fopen(paths[OBJECT], "wb");
    bool written = file && fwrite(object->data, 1, object->size, file) == object->size;
    if (!file || fclose(file) != 0 || !written)
        return GANTRY_FAIL(SYSTEM_ERROR, "cannot write %s: %s", paths[OBJECT], strerror(errno));
    const char *const arguments[] = {linker, "-shared", "--no-undefined", paths[OBJECT], "-o", paths[LINKED], NULL};
    gantry_process_outcome outcome;
    GANTRY_TRY(gantry_process_run(arguments, paths[LOG], &outcome));
    if (outcome != GANTRY_PROCESS_SUCCEEDED) return fail_with_log(paths[LOG]);
    return gantry_file_read(paths[LINKED], GANTRY_MAX_BINARY_BYTES, product);
}

gantry_status lower_link(const gantry_buffer *object, gantry_buffer *product) {
    char linker[PATH_MAX], folder[PATH_MAX - sizeof "/lowered.hsaco"], paths[FILE_COUNT][PATH_MAX];
    if (!gantry_process_find(GANTRY_LLVM_TOOLS "/ld.lld", linker) && !gantry_process_find("ld.lld", linker))
        return GANTRY_FAIL(COMPILER_NOT_FOUND, "linking a code object needs ld.lld; install lld-22, or write a .o");
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/gantry-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) return GANTRY_FAIL(SYSTEM_ERROR, "cannot make %s: %s", folder, strerror(errno));

    static const char names[FILE_COUNT][sizeof "lowered.hsaco"] = {"lowered.o", "lowered.hsaco", "log"};
    for (int i = 0; i < FILE_COUNT; i++) stpcpy(stpcpy(stpcpy(paths[i], folder), "/"), names[i]);
    gantry_status status = link_files(linker, paths, object, product);
    for (int i = 0; i < FILE_COUNT; i++) unlink(paths[i]);
    rmdir(folder);
    return status;
}
