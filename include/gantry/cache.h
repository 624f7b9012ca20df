/* The folders that Gantry keeps on disk. <gantry.h> includes this file, and its rules hold here. */
#ifndef GANTRY_CACHE_H
#define GANTRY_CACHE_H

#include <gantry.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gantry_folder_info {
    uint32_t struct_size;
    uint32_t ignored; /* 1 if Gantry doesn't use it: it can't be opened, or another user owns it or can write to it */
    uint64_t entries; /* Gantry's own files in it */
    uint64_t bytes;
    char path[2048]; /* it need not exist yet; empty if the environment names none */
} gantry_folder_info;

/* The compile cache, which has an entry for each build of a program. These three block on the disk. */
GANTRY_API gantry_status gantry_cache_get_info(gantry_folder_info *info);

/* The tuning results, which have an entry for each kernel on each kind of device. */
GANTRY_API gantry_status gantry_tuning_get_info(gantry_folder_info *info);

/* Deletes the compile cache's entries, and no other file. Programs may be loading meanwhile. A failure leaves some of
 * them. `removed`, unless it is NULL, counts those that went. */
GANTRY_API gantry_status gantry_cache_clear(gantry_folder_info *removed);

#ifdef __cplusplus
}
#endif

#endif
