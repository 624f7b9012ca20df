/* Source goes through ocloc to SPIR-V, which has the facts, and through the driver to a native module. ocloc could make
 * that too, but doesn't know the device's revision. */
#include "backend/level_zero/objects.h"

static gantry_opencl_c_dialect dialect_of(const gantry_level_zero_device *device) {
    const gantry_limits *limits = &device->properties.facts.limits;
    return (gantry_opencl_c_dialect){.max_group_items = limits->max_group_items,
                                     .max_argument_bytes = (uint32_t)limits->max_argument_bytes,
                                     .intel = true,
                                     .rounds_division = device->properties.rounds_division};
}

static gantry_status identify(const gantry_compile_request *request, gantry_buffer *identity) {
    const gantry_level_zero_device *device = request->device;
    gantry_opencl_c_dialect dialect = dialect_of(device);
    gantry_buffer_format(identity, "%u %u %d %s\n", (unsigned)dialect.max_group_items,
                         (unsigned)dialect.max_argument_bytes, dialect.rounds_division,
                         device->properties.facts.driver);
    gantry_buffer_append(identity, device->properties.binary_kind, sizeof device->properties.binary_kind);
    return gantry_spirv_identify(request, identity);
}

static gantry_status take_binary(ze_module_handle_t module, gantry_buffer *binary) {
    static const char action[] = "read a compiled program";
    size_t size = 0;
    GANTRY_TRY(gantry_level_zero_check(GANTRY_ZE(zeModuleGetNativeBinary, module, &size, NULL), action));
    gantry_buffer_truncate(binary, 0);
    char *room = gantry_buffer_extend(binary, size);
    if (!room) return GANTRY_FAIL_MEMORY();
    return gantry_level_zero_check(GANTRY_ZE(zeModuleGetNativeBinary, module, &size, (uint8_t *)room), action);
}

static gantry_status compile(const gantry_compile_request *request, gantry_artifact *artifact) {
    gantry_opencl_c_dialect dialect = dialect_of(request->device);
    ze_module_handle_t module;
    GANTRY_TRY(gantry_spirv_compile(&dialect, request, artifact));
    GANTRY_TRY(gantry_level_zero_module_create(request->device, artifact, &artifact->parts[GANTRY_PART_LOG], &module));
    artifact->code = GANTRY_CODE_ZEBIN;
    gantry_status status = take_binary(module, &artifact->parts[GANTRY_PART_CODE]);
    GANTRY_ZE(zeModuleDestroy, module);
    return status;
}

const gantry_compiler gantry_level_zero_compiler = {identify, compile, .dialect = &gantry_level_zero_dialect};
