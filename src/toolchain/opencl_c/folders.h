/* Include folders among a build's options. Options are one string, which each driver splits in its own way, so a name
 * with a space or a quote is written in hexadecimal, and reaches the driver as the path of an open descriptor. */
#ifndef GANTRY_TOOLCHAIN_OPENCL_C_FOLDERS_H
#define GANTRY_TOOLCHAIN_OPENCL_C_FOLDERS_H

#include "base/buffer.h"
#include "base/work_folder.h"

/* Appends the option and a space. An empty name is the working folder. */
void gantry_opencl_c_write_folder(const char *name, size_t length, gantry_buffer *options);

typedef struct gantry_opencl_c_opened {
    gantry_buffer options; /* for the driver */
    gantry_buffer descriptors;
    gantry_work_folder copies;
} gantry_opencl_c_opened;

/* `headers` are the request's copies, which get a folder too. The caller closes `opened` once it has compiled, whatever
 * the outcome. */
gantry_status gantry_opencl_c_open_folders(const char *options, const char *headers, gantry_opencl_c_opened *opened);
void gantry_opencl_c_close_folders(gantry_opencl_c_opened *opened);

#endif
