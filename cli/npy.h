/* NumPy's .npy files, versions 1 to 3. */
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include <stdio.h>

#include "array.h"

/* Reads either byte order and either index order. The caller frees `data`, whether or not this succeeds. */
bool npy_read(const char *path, host_array *array);

/* Errors show in ferror(file). */
void npy_write(FILE *file, const host_array *array);

#endif
