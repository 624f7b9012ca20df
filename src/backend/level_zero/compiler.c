/* Source goes through ocloc to SPIR-V, which has the facts, and through the driver to a native module. ocloc could make
 * that too, but doesn't know the device's revision. */
#include <sys/stat.h>

#include "backend/level_zero/objects.h"
#include "toolchain/opencl_c/ocloc.h"

/* For a program that is only read: a device that has doubles, and that old and new compilers know. */
static const char default_architecture[] = "pvc";

static gantry_opencl_c_dialect dialect_of(const gantry_level_zero_device *device) {
    if (!device) return (gantry_opencl_c_dialect){.intel = true};
    const gantry_limits *limits = &device->properties.facts.limits;
    return (gantry_opencl_c_dialect){.max_group_items = limits->max_group_items,
                                     .max_argument_bytes = (uint32_t)limits->max_argument_bytes,
                                     .intel = true,
                                     .rounds_division = device->properties.rounds_division};
}

static gantry_status identify(const gantry_compile_request *request, gantry_buffer *identity) {
    const gantry_level_zero_device *device = request->device;
    gantry_opencl_c_dialect dialect = dialect_of(device);
    const char *library;
    GANTRY_TRY(gantry_ocloc_find(&library));
    struct stat status = {0};
    stat(library, &status);
    gantry_buffer_format(identity, "ocloc %s %jd %jd.%ld %u %u %d\n", library, (intmax_t)status.st_size,
                         (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (unsigned)dialect.max_group_items,
                         (unsigned)dialect.max_argument_bytes, dialect.rounds_division);
    if (device) {
        gantry_buffer_append_text(identity, device->properties.facts.driver);
        gantry_buffer_append(identity, device->properties.binary_kind, sizeof device->properties.binary_kind);
    }
    return gantry_buffer_check(identity);
}

static gantry_status take_binary(ze_module_handle_t module, gantry_buffer *binary) {
    static const char action[] = "read a compiled program";
    size_t size = 0;
    GANTRY_TRY(gantry_level_zero_check(GANTRY_ZE(zeModuleGetNativeBinary, module, &size, NULL), action));
    char *room = gantry_buffer_extend(binary, size);
    if (!room) return GANTRY_FAIL_MEMORY();
    return gantry_level_zero_check(GANTRY_ZE(zeModuleGetNativeBinary, module, &size, (uint8_t *)room), action);
}

/* The options of maths and of registers take effect here. */
static gantry_status finish(const gantry_compile_request *request, gantry_buffer *options, gantry_buffer *parts) {
    gantry_buffer_append_text(options, " " GANTRY_LEVEL_ZERO_LARGE_MEMORY_OPTION);
    GANTRY_TRY(gantry_buffer_check(options));
    ze_module_desc_t description = {.format = ZE_MODULE_FORMAT_IL_SPIRV,
                                    .inputSize = parts[GANTRY_PART_ASSEMBLY].size,
                                    .pInputModule = (const uint8_t *)parts[GANTRY_PART_ASSEMBLY].data,
                                    .pBuildFlags = options->data};
    ze_module_handle_t module;
    GANTRY_TRY(gantry_level_zero_module_create(request->device, request->source->path, description,
                                               &parts[GANTRY_PART_LOG], &module));
    gantry_status status = take_binary(module, &parts[GANTRY_PART_BINARY]);
    GANTRY_ZE(zeModuleDestroy, module);
    return status;
}

static gantry_status compile_with(const gantry_compile_request *request, gantry_buffer *text, gantry_buffer *options,
                                  gantry_buffer *parts) {
    gantry_opencl_c_dialect dialect = dialect_of(request->device);
    if (request->format == GANTRY_FORMAT_OPENCL) gantry_buffer_append_text(options, "-cl-kernel-arg-info ");
    GANTRY_TRY(gantry_opencl_c_write_text(&dialect, request, text));
    GANTRY_TRY(gantry_opencl_c_write_options(&dialect, request, options));
    GANTRY_TRY(gantry_ocloc_compile(request->source->path, text,
                                    request->architecture ? request->architecture : default_architecture, options->data,
                                    request->headers, &parts[GANTRY_PART_ASSEMBLY], &parts[GANTRY_PART_LOG]));
    return request->device ? finish(request, options, parts) : GANTRY_OK;
}

static gantry_status compile(const gantry_compile_request *request, gantry_compiled *compiled) {
    gantry_buffer text = {0}, options = {0};
    gantry_status status = compile_with(request, &text, &options, compiled->parts);
    /* A portable kernel's facts come from its source. */
    if (request->format == GANTRY_FORMAT_PORTABLE) gantry_buffer_free(&compiled->parts[GANTRY_PART_ASSEMBLY]);
    gantry_buffer_free(&text);
    gantry_buffer_free(&options);
    return status;
}

const gantry_compiler gantry_level_zero_compiler = {
    .identify = identify, .compile = compile, .dialect = &gantry_level_zero_dialect};
