#include "language/names.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "language/library/maths.h"

/* A call takes the type of `sum`. Each @ stands for a cast to it. */
#define ONE "x", "x", "@(x)"
#define TWO "x, y", "(x) + (y)", "@(x), @(y)"
#define THREE "x, y, z", "(x) + (y) + (z)", "@(x), @(y), @(z)"
#define TO_INT ONE
#define TO_LONG ONE
#define WITH_INT "x, n", "x", "@(x), (int)(n)"
#define WITH_EXPONENT "x, part", "x", "@(x), part"
#define WITH_WHOLE WITH_EXPONENT
#define WITH_QUOTIENT "x, y, part", "(x) + (y)", "@(x), @(y), part"
#define ROW(shape, name) {#name, shape},
static const struct maths { const char *name, *parameters, *sum, *arguments; } maths[] = {GANTRY_MATHS_(ROW)};

/* What OpenCL C reserves or defines, and C leaves to the user. */
static const char taken_words[] =
    "global local constant private generic kernel read_only write_only read_write uniform pipe vec_step half quad "
    "complex imaginary uchar ushort uint ulong event_t sampler_t queue_t ndrange_t clk_event_t reserve_id_t image1d_t "
    "image2d_t image3d_t MAXFLOAT M_PI_F M_E_F get_work_dim get_global_size get_global_id get_local_size get_local_id "
    "get_num_groups get_group_id get_global_offset barrier mem_fence prefetch printf acospi asinpi atanpi atan2pi "
    "cospi sinpi tanpi exp10 fract mad maxmag minmag nan pown powr rootn rsqrt sincos abs_diff add_sat sub_sat hadd "
    "rhadd clamp clz ctz mad_hi mad_sat mad24 mul24 mul_hi max min rotate upsample popcount degrees radians mix step "
    "smoothstep sign cross dot distance length normalize fast_distance fast_length fast_normalize isequal isnotequal "
    "isordered any all select bitselect shuffle shuffle2 ";
static const char atomics[] = "add sub xchg inc dec cmpxchg min max and or xor load store exchange init ";
static const char types[] = "char uchar short ushort int uint long ulong float double half ";
static const struct {
    const char *prefix, *words, *suffix;
} taken[] = {{"", taken_words, ""},   {"atomic_", atomics, ""}, {"atom_", atomics, ""}, {"as_", types, ""},
             {"convert_", types, ""}, {"", types, "2"},         {"", types, "3"},       {"", types, "4"},
             {"", types, "8"},        {"", types, "16"}};

void gantry_names_write_cpu(gantry_buffer *unit) {
    for (const struct maths *row = maths; row < maths + GANTRY_COUNT_OF(maths); row++)
        gantry_buffer_format(unit, "#define %s(%s) GANTRY_CPU_MATHS_(%s, %s)(%s)\n", row->name, row->parameters,
                             row->name, row->sum, row->parameters);
}

/* The twin, whose name ends in f, takes floats. */
static void write_call(gantry_buffer *unit, const struct maths *row, const char *twin) {
    gantry_buffer_format(unit, "#undef %s%s\n#define %s%s(%s) gantry_%s(", row->name, twin, row->name, twin,
                         row->parameters, row->name);
    for (const char *at = row->arguments; *at; at++) {
        if (*at == '@')
            gantry_buffer_format(unit, *twin ? "(float)" : "(GANTRY_REAL_(%s))", row->sum);
        else
            gantry_buffer_append(unit, at, 1);
    }
    gantry_buffer_append_text(unit, ")\n");
}

void gantry_names_write_opencl_c(gantry_buffer *unit) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(maths); i++) {
        write_call(unit, &maths[i], "");
        write_call(unit, &maths[i], "f");
    }
    for (size_t i = 0; i < GANTRY_COUNT_OF(taken); i++) {
        for (const char *word = taken[i].words; *word; word = strchr(word, ' ') + 1) {
            char name[32];
            snprintf(name, sizeof name, "%s%.*s%s", taken[i].prefix, (int)strcspn(word, " "), word, taken[i].suffix);
            gantry_buffer_format(unit, "#undef %s\n#define %s gantry_user_%s\n", name, name, name);
        }
    }
}
