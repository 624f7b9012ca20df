#include "toolchain/host/check_options.h"

#include <stddef.h>

/* clang-format off */
const char *const gantry_cpu_check_options[] = {
    "-fsanitize=thread", /* unlike the address sanitizer, it shows a write that follows a read, and atomics */
    "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset", "-U_FORTIFY_SOURCE",
    "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", /* findings name a line by the chain of calls */
    "-gdwarf-4", "-g1", "-ffunction-sections", /* which ends a run of lines with each function */
    NULL};

/* Items are at the same barrier if the same calls led there, so none may be copied or merged. */
const char *const gantry_cpu_check_gcc_options[] = {
    "-Og", "-fno-thread-jumps", "-fno-reorder-blocks", "-gstatement-frontiers", "-Wno-tsan", NULL};

const char *const gantry_cpu_check_clang_options[] = {
    "-O0", "-mllvm", "-tsan-instrument-read-before-write", "-Qunused-arguments", NULL};

const char *const gantry_cpu_check_link_options[] = {
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=malloc,--wrap=free",
    "-Wl,--sort-section=name", /* puts each __shared__ variable's red zone beside it */
    "-O1", "-fPIC", "-fvisibility=hidden", "-fno-omit-frame-pointer", "-w", "-include", "stdint.h", "-x", "c",
    NULL};
/* clang-format on */
