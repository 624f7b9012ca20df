/* Facts about the machine and this process. */
#ifndef BENCH_SUPPORT_HOST_H
#define BENCH_SUPPORT_HOST_H

#include <stdint.h>

const char *host_processor(void);
const char *host_system(void);

/* The hardware threads on which this process may run. */
uint32_t host_threads(void);

/* An empty folder, which is removed with its contents when the program ends. */
const char *host_temporary_folder(void);

#endif
