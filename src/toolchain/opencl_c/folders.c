#include "toolchain/opencl_c/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "toolchain/headers/copies.h"

static const char encoded_option[] = "-I gantry-folder:";

void gantry_opencl_c_write_folder(const char *name, size_t length, gantry_buffer *options) {
    if (strcspn(name, " \t\r\n\"'\\") >= length) {
        gantry_buffer_format(options, "-I %.*s ", length ? (int)length : 1, length ? name : ".");
        return;
    }
    gantry_buffer_append_text(options, encoded_option);
    for (size_t i = 0; i < length; i++) gantry_buffer_format(options, "%02x", (unsigned char)name[i]);
    gantry_buffer_append_text(options, " ");
}

/* A folder that isn't there is left out, as a compiler would ignore it. */
static gantry_status open_folder(const gantry_buffer *name, gantry_opencl_c_opened *opened) {
    GANTRY_TRY(gantry_buffer_check(name));
    const char *path = gantry_buffer_text(name);
    int descriptor = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 && !gantry_file_error_is_systems(errno)) return GANTRY_OK;
    if (descriptor < 0) return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot open %s: %s", path, strerror(errno));
    gantry_buffer_append(&opened->descriptors, &descriptor, sizeof descriptor);
    if (opened->descriptors.failed) close(descriptor);
    gantry_buffer_format(&opened->options, "-I /proc/self/fd/%d", descriptor);
    return gantry_buffer_check(&opened->descriptors);
}

/* The options are part of the key of PoCL's own cache, so they must not hold the folder's name, which is random. */
static gantry_status open_copies(const char *headers, gantry_opencl_c_opened *opened) {
    GANTRY_TRY(gantry_work_folder_make(&opened->copies));
    gantry_buffer_format(&opened->options, "-I /proc/self/fd/%d ", opened->copies.descriptor);
    return gantry_header_copies_write(headers, &opened->copies);
}

gantry_status gantry_opencl_c_open_folders(const char *options, const char *headers, gantry_opencl_c_opened *opened) {
    *opened = (gantry_opencl_c_opened){0};
    if (*headers) GANTRY_TRY(open_copies(headers, opened));
    for (const char *found; (found = strstr(options, encoded_option));) {
        gantry_buffer_append(&opened->options, options, (size_t)(found - options));
        gantry_buffer name = {0};
        options = found + strlen(encoded_option);
        for (size_t left = strspn(options, "0123456789abcdef") / 2; left; left--, options += 2) {
            unsigned char byte = (unsigned char)strtoul((const char[]){options[0], options[1], '\0'}, NULL, 16);
            gantry_buffer_append(&name, &byte, 1);
        }
        gantry_status status = open_folder(&name, opened);
        gantry_buffer_free(&name);
        GANTRY_TRY(status);
    }
    gantry_buffer_append_text(&opened->options, options);
    return gantry_buffer_check(&opened->options);
}

void gantry_opencl_c_close_folders(gantry_opencl_c_opened *opened) {
    const int *descriptors = (const int *)(void *)opened->descriptors.data;
    for (size_t i = 0; i < opened->descriptors.size / sizeof *descriptors; i++) close(descriptors[i]);
    gantry_work_folder_remove(&opened->copies);
    gantry_buffer_free(&opened->descriptors);
    gantry_buffer_free(&opened->options);
}
