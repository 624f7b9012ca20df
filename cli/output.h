/* A file that appears whole or not at all: it is written under a temporary name, and renamed when all has gone well.
 * A device or a pipe, which renaming would replace, is written in place. Ctrl-C removes the temporaries too, so an
 * output must not move while it is open. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct output_file {
    const char *path; /* as the user gave it; borrowed */
    char *resolved;   /* absolute and free of links; NULL if it is written in place */
    char *temporary;  /* while that file exists */
    mode_t mode;
    _Atomic(struct output_file *) next; /* of those that have a temporary */
} output_file;

/* The command reads its program from this file, so no output may replace it. The path is borrowed. */
void output_spare(const char *path);

/* Checks that the file could be written and is no program's source, and leaves nothing on disk. */
bool output_prepare(output_file *output, const char *path);
bool output_is_same_file(const output_file *first, const output_file *second);

/* NULL on failure. output_close reports any write that failed. */
FILE *output_open(output_file *output);
bool output_close(output_file *output, FILE *file);
bool output_commit(output_file *output);

/* Removes what wasn't committed. It takes a zeroed output too. */
void output_free(output_file *output);

#endif
