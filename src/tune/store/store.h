/* Tuning results on disk: a file of lines for each kernel and kind of device, which is only ever added to. They are
 * users' data, so the names and the lines that docs/tuning.md describes must mean the same in every later release. */
#ifndef GANTRY_TUNE_STORE_STORE_H
#define GANTRY_TUNE_STORE_STORE_H

#include "backend/backend.h"
#include "base/hash.h"
#include "base/private_folder.h"
#include "plan/tuned.h"

enum { GANTRY_TUNING_DEFINES_BYTES = 256 };

/* A file is named by a digest in hexadecimal and the suffix, and begins with the heading and its version. */
#define GANTRY_TUNING_SUFFIX ".txt"
#define GANTRY_TUNING_HEADING "gantry-tuning "

extern const gantry_folder_place gantry_tuning_place;

typedef struct gantry_tuning {
    uint32_t units;  /* of a queue that has part of the device, else 0 */
    bool size_given; /* the group size was the caller's, so this says nothing of launches that leave it open */
    gantry_tuned_shape tuned;
} gantry_tuning;

/* Those that one kernel holds, oldest first. A zeroed list is empty, and its owner frees `items`. */
typedef struct gantry_tunings {
    gantry_tuning *items;
    uint32_t count;
} gantry_tunings;

/* Replaces any that is for the same launches. */
gantry_status gantry_tunings_add(gantry_tunings *tunings, const gantry_tuning *added);

/* The latest that is for this launch, which need not have been checked, or NULL. */
const gantry_tuned_shape *gantry_tunings_find(const gantry_tunings *tunings, uint32_t units,
                                              const gantry_launch_desc *launch);

typedef struct gantry_tuning_key {
    const gantry_device_facts *device;
    const gantry_digest *program; /* NULL if nothing can be stored for it */
    const char *symbol;
} gantry_tuning_key;

/* The answer to one call of the tuner. */
typedef struct gantry_tuning_record {
    gantry_tuning tuning;
    bool applies;    /* to this kernel's launches; else it only answers the same call again */
    uint64_t search; /* stands for the launch's properties, the choices of defines and the tolerance */
    uint64_t budget, nanoseconds, untuned_nanoseconds;
    char defines[GANTRY_TUNING_DEFINES_BYTES];
} gantry_tuning_record;

/* A digest of the user's own source, headers and options, and of nothing that a move or a new release of Gantry changes
 * but `code`, which may be NULL. */
gantry_digest gantry_tuning_identify_program(const gantry_compile_request *request, const gantry_artifact *artifact);

/* A record's `search`. */
uint64_t gantry_tuning_identify_search(const gantry_launch_desc *launch, const gantry_tune_options *options);

/* Adds the stored tunings that apply. An absent, damaged or newer file is no failure. */
gantry_status gantry_tuning_load(const gantry_tuning_key *key, gantry_tunings *tunings);

/* Fills in the rest of `record` from the latest that has its units, size class and search, if there is one. */
bool gantry_tuning_recall(const gantry_tuning_key *key, gantry_tuning_record *record);

/* Says whether the record is on disk now. */
bool gantry_tuning_store(const gantry_tuning_key *key, const gantry_tuning_record *record);

#endif
