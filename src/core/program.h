#ifndef GANTRY_CORE_PROGRAM_H
#define GANTRY_CORE_PROGRAM_H

#include "base/hash.h"
#include "core/device.h"
#include "core/kernel_index.h"
#include "toolchain/build.h"
#include "tune/store/store.h"

/* One build of a program, loaded on its device. */
typedef struct gantry_module {
    struct gantry_module *next;
    const char *instance; /* the template instance that it was built for, without its spaces, or NULL */
    gantry_build build;
    gantry_kernel_index index;
    void *backend_module; /* NULL unless the program is runnable */
    void **functions;     /* the back end's, one for each kernel, opened when first asked for */
} gantry_module;

struct gantry_program {
    gantry_object object;
    gantry_device *device; /* NULL if the program was only read */
    bool is_runnable;      /* not without a device, nor on a profile if it is for the real GPU */
    const char *obstacle;  /* why a profile only plans source of a format that it runs, or NULL */

    /* What it was built from, kept for instances of templates and for tuning. */
    gantry_arena arena;
    gantry_buffer content;
    gantry_source source;
    gantry_compile_request request;
    gantry_digest identity; /* by which tuning results know it... */
    bool is_identified;     /* ...unless a change to its headers could go unseen */
    const char *varied;     /* the defines that gantry_program_vary made it with, or NULL */

    pthread_mutex_t lock; /* guards all that follows, and `arena` */
    gantry_module first;  /* the program as it stands; one for each instance follows */
};

static inline gantry_tuning_key gantry_program_tuning_key(const gantry_program *program, const char *symbol) {
    return (gantry_tuning_key){&program->device->facts, program->is_identified ? &program->identity : NULL, symbol};
}

/* Builds the program again with one more instance of a template. The caller holds the lock. */
gantry_status gantry_program_add_instance(gantry_program *program, const char *instance, gantry_module **module);

/* Builds a new program from the same source. Each of `defines`, as in "TILE=16 UNROLL=4", replaces any of its name. */
gantry_status gantry_program_vary(const gantry_program *program, const char *defines, gantry_program **variant);

#endif
