/* Has the suite's programs built into bundles, for the targets in $TARGETS, and loaded from those. */
#include <gantry.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(gantry_program_create) __real_gantry_program_create, __wrap_gantry_program_create;

gantry_status __wrap_gantry_program_create(gantry_device *device, const char *name, const void *data, uint64_t bytes,
                                           const gantry_program_options *options, gantry_program **program) {
    gantry_bundle_desc bundle = {sizeof bundle, .path = "bundle.gantry", .targets = getenv("TARGETS")};
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(data, 1, bytes, file) != bytes || fclose(file) != 0) abort();
    gantry_status status = gantry_bundle_build(name, options, &bundle);
    if (status == GANTRY_ERROR_UNSUPPORTED)
        return __real_gantry_program_create(device, name, data, bytes, options, program);
    return status == GANTRY_OK ? gantry_program_load(device, bundle.path, NULL, program) : status;
}
// NOLINTEND(bugprone-reserved-identifier)
