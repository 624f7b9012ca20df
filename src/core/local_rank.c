#include "core/local_rank.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { MAX_DIGITS = 9 };

/* Innermost first. Slurm often starts one mpirun, torchrun or Flux on a node, and all their processes inherit its
 * number. */
static const char *const variables[] = {
    "LOCAL_RANK",                 /* torchrun */
    "OMPI_COMM_WORLD_LOCAL_RANK", /* Open MPI */
    "MV2_COMM_WORLD_LOCAL_RANK",  /* MVAPICH */
    "MPI_LOCALRANKID",            /* MPICH */
    "PALS_LOCAL_RANKID",          /* HPE's mpiexec */
    "FLUX_TASK_LOCAL_ID",
    "JSM_NAMESPACE_LOCAL_RANK", /* IBM's jsrun */
    "SLURM_LOCALID",
};

gantry_status gantry_local_rank_find(uint32_t *rank) {
    *rank = 0;
    for (size_t i = 0; i < GANTRY_COUNT_OF(variables); i++) {
        const char *text = getenv(variables[i]);
        if (!text || !*text || strcmp(text, "-1") == 0) continue; /* PyTorch's scripts write -1 for "none" */
        size_t digits = strspn(text, "0123456789");
        if (text[digits] || digits > MAX_DIGITS)
            return GANTRY_FAIL(DEVICE_NOT_FOUND, "%s is '%s', which is not a local rank; unset it, or name a device",
                               variables[i], text);
        *rank = (uint32_t)strtoul(text, NULL, 10);
        break;
    }
    return GANTRY_OK;
}
