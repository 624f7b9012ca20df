/* A rival is an OpenCL driver for the CPU, in a process of its own: two versions of PoCL can't share one, since their
 * libraries have the same names. Rivals stay alive together, so that their samples can be taken in turn. */
#ifndef BENCH_GROUPS_RIVAL_H
#define BENCH_GROUPS_RIVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { MAX_RIVALS = 4 };

/* The process writes a greeting to this socket, or exits with 0 if its driver is absent. Then it answers each problem's
 * index, a size_t, with a sample, a double. */
enum { RIVAL_SOCKET = 0 };
typedef struct rival_greeting {
    char name[64];
    uint32_t threads;
} rival_greeting;

typedef struct rival {
    rival_greeting driver;
    bool is_pocl;
    pid_t process;
    int socket;
} rival;

/* Starts every driver that is installed, or only the default PoCL under --quick, and gives their number. */
size_t rivals_start(uint32_t threads, rival rivals[MAX_RIVALS]);

/* The milliseconds of one launch. A problem's result is checked before its first sample. */
double rival_sample(const rival *self, size_t problem);

void rival_stop(const rival *self);

#endif
