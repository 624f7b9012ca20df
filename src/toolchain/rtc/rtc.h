/* NVRTC and hiprtc, which compile CUDA's dialect of C++ within the process. They differ only in this table. */
#ifndef GANTRY_TOOLCHAIN_RTC_RTC_H
#define GANTRY_TOOLCHAIN_RTC_RTC_H

#include "toolchain/compiler.h"

/* Each has its own header's types, which are these. 0 is success, and 1 a want of memory. */
typedef struct gantry_rtc_program *gantry_rtc_program;

typedef struct gantry_rtc_output {
    int (*get_size)(gantry_rtc_program program, size_t *size);
    int (*get)(gantry_rtc_program program, char *bytes);
} gantry_rtc_output;

typedef struct gantry_rtc {
    int (*create)(gantry_rtc_program *program, const char *text, const char *name, int header_count,
                  const char *const *header_texts, const char *const *header_names);
    int (*destroy)(gantry_rtc_program *program);
    int (*add_name)(gantry_rtc_program program, const char *name);
    int (*compile)(gantry_rtc_program program, int option_count, const char *const *options);
    int (*get_symbol)(gantry_rtc_program program, const char *name, const char **symbol);
    const char *(*describe)(int result);
    gantry_rtc_output log, code, ptx; /* the last may be NULL */
    gantry_code_kind code_kind;

    const char *file_name;
    const char *prelude;          /* before the user's macros, which would reach into it */
    const char *const *stand_ins; /* headers that the compiler lacks, though it has built in what kernels use of them */
    const char *stand_in_text;    /* one for them all */
    gantry_buffer options;        /* each followed by a NUL. The user's own come after them */

    /* Comes between creating a program and compiling it. May be NULL. */
    gantry_status (*check_target)(const char *target);
    const char *target;
} gantry_rtc;

#define GANTRY_RTC_C_HEADERS                                                                                   \
    "assert.h", "cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint", "cstdio", "cstdlib", "float.h", \
        "limits.h", "math.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h"

bool gantry_rtc_is_listed(const char *const *names, const char *name);
void gantry_rtc_add_option(gantry_rtc *rtc, const char *flag, const char *value);

/* For native source: its own folder, and then the user's. */
void gantry_rtc_add_folders(gantry_rtc *rtc, const gantry_source *source);

/* A gantry_compile_function, but that it doesn't ask for types. It frees the options. */
gantry_status gantry_rtc_compile(gantry_rtc *rtc, const gantry_compile_request *request, gantry_artifact *artifact);

#endif
