#include "model/artifact.h"

void gantry_artifact_keep_only_ptx(gantry_artifact *artifact) {
    gantry_buffer_free(&artifact->parts[GANTRY_PART_CODE]);
    artifact->parts[GANTRY_PART_CODE] = artifact->parts[GANTRY_PART_PTX];
    artifact->parts[GANTRY_PART_PTX] = (gantry_buffer){0};
    artifact->code = GANTRY_CODE_PTX;
}

void gantry_artifact_free(gantry_artifact *artifact) {
    for (int i = 0; i < GANTRY_PART_COUNT; i++)
        if (artifact->parts[i].capacity) gantry_buffer_free(&artifact->parts[i]);
    gantry_arena_free(&artifact->arena);
    *artifact = (gantry_artifact){.path = artifact->path};
}
