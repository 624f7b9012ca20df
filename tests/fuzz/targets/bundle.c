#include "toolchain/bundle/bundle.h"
#include "base/hash.h"
#include "fuzz/harness.h"

static gantry_status read_sealed(const gantry_source *file, gantry_arena *arena, gantry_program_facts *facts) {
    static const gantry_bundle_device devices[] = {
        {"cpu", "GANTRY_TARGET_CPU", "x86_64", UINT32_MAX, 32, 1024, GANTRY_CHECK_GUARDS},
        {"cuda", "GANTRY_TARGET_CUDA", "sm_100", UINT32_MAX, 32, 1024, GANTRY_CHECK_FULL},
        {"hip", "GANTRY_TARGET_HIP", "gfx942:xnack-", UINT32_MAX, 64, 1024, GANTRY_CHECK_DEFAULT},
        {"opencl", "GANTRY_TARGET_OPENCL", "", UINT32_MAX, 1, 8192, GANTRY_CHECK_DEFAULT}};
    gantry_bundle bundle;
    gantry_artifact artifact = {0};
    GANTRY_TRY(gantry_bundle_open(file, &bundle));
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        gantry_bundle_choose(&bundle, &devices[i], &artifact);
        gantry_artifact_free(&artifact);
    }
    return fuzz_take_facts(gantry_bundle_choose(&bundle, NULL, &artifact), &artifact, arena, facts);
}

/* The checksum is mended, or no changed input would get past it. */
gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    gantry_buffer file = {0};
    gantry_buffer_append(&file, source->data,
                         source->size > GANTRY_DIGEST_BYTES ? source->size - GANTRY_DIGEST_BYTES : 0);
    gantry_status status = gantry_bundle_finish(&file);
    if (status == GANTRY_OK)
        status = read_sealed(&(gantry_source){.path = source->path, file.data, file.size}, arena, facts);
    gantry_buffer_free(&file);
    return status;
}
