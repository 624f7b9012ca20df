#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "formats/elf/file.h"
#include "formats/native.h"
#include "state.h"

/* Like the real one, it takes the image's size from its header, which the linker ends it with. */
hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    ENTER();
    const Elf64_Ehdr *header = image;
    REQUIRE(memcmp(image, ELFMAG, SELFMAG) == 0, "a bundle with no code for the device would abort the process");
    gantry_source source = {"image", image, .size = header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr)};
    driver_object *made = create(MODULE);
    REQUIRE(gantry_code_object_read(&source, &made->arena, &made->facts) == GANTRY_OK, "it is no code object");
    const char *device = test_driver.devices[made->device].target;
    REQUIRE(strncmp(made->facts.target, device, strcspn(device, ":")) == 0, "it is for another processor");
    made->variables = gantry_arena_allocate(&made->arena, made->facts.variable_count, sizeof(char *));
    for (uint32_t i = 0; made->variables && i < made->facts.variable_count; i++)
        made->variables[i] = gantry_arena_allocate(&made->arena, made->facts.variables[i].bytes, 1);
    *module = (hipModule_t)made;
    return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module) {
    ENTER();
    driver_object *self = find(module, MODULE);
    REQUIRE(self && !self->busy, "the module is stale, or has launches queued");
    dispose(self);
    return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname) {
    ENTER();
    driver_object *self = find(module, MODULE);
    REQUIRE(self, "the module is stale, or of another device than the current one");
    for (uint32_t i = 0; i < self->facts.kernel_count; i++) {
        if (strcmp(self->facts.kernels[i].symbol, kname) != 0) continue;
        driver_object *made = create(FUNCTION);
        made->module = self;
        made->kernel = &self->facts.kernels[i];
        *function = (hipFunction_t)made;
        return hipSuccess;
    }
    return fail(hipErrorNotFound);
}

/* Variables start as zeros, whatever their initialisers. */
hipError_t hipModuleGetGlobal(hipDeviceptr_t *dptr, size_t *bytes, hipModule_t hmod, const char *name) {
    ENTER();
    const driver_object *self = find(hmod, MODULE);
    REQUIRE(self && dptr && bytes, "the module is stale, or an answer has no place");
    for (uint32_t i = 0; i < self->facts.variable_count; i++) {
        if (strcmp(self->facts.variables[i].symbol, name) != 0) continue;
        *dptr = self->variables[i];
        *bytes = self->facts.variables[i].bytes;
        return hipSuccess;
    }
    return fail(hipErrorNotFound);
}

/* Like the real one, it is blind to the scalar registers that the trap handler takes. */
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, hipFunction_t f, int blockSize,
                                                              size_t dynSharedMemPerBlk) {
    ENTER();
    const driver_object *self = find(f, FUNCTION);
    REQUIRE(self && blockSize > 0 && dynSharedMemPerBlk <= 65536, "the function is stale, or the group can't be");
    int lanes = (int)self->kernel->sub_group_size;
    int wavefronts = test_driver.devices[self->device].lanes == 32 && !self->kernel->keeps_to_part ? 64 : 32;
    *numBlocks = wavefronts / ((blockSize + lanes - 1) / lanes);
    if (test_driver.groups_per_unit >= 0) *numBlocks = test_driver.groups_per_unit;
    return hipSuccess;
}

static hipError_t launch(hipFunction_t function, test_launch given, void **arguments) {
    driver_object *self = find(function, FUNCTION);
    REQUIRE(self, "the function is stale, or of another device than the current one");
    TRY(queue_on(given.stream));
    const gantry_kernel_facts *kernel = self->kernel;
    for (int d = 0; d < 3; d++) {
        uint64_t items = (uint64_t)given.grid[d] * given.block[d];
        REQUIRE(items > 0 && items <= UINT32_MAX && given.grid[d] <= (d ? 65535 : INT32_MAX), "it would be cut short");
    }
    REQUIRE(gantry_volume_32(given.block) <= kernel->bound_group_items, "the group passes the kernel's bound");
    REQUIRE(given.scratch_bytes + kernel->static_local_bytes <= 65536, "there is too much local memory");
    REQUIRE(test_driver.launch_count < GANTRY_COUNT_OF(test_driver.launches), "the record of launches is full");
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const gantry_parameter_facts *parameter = &kernel->parameters[i];
        if (parameter->offset + parameter->size <= sizeof given.arguments)
            memcpy(given.arguments + parameter->offset, arguments[i], parameter->size);
    }
    snprintf(given.symbol, sizeof given.symbol, "%s", kernel->symbol);
    test_driver.launches[test_driver.launch_count++] = given;
    self->module->busy = true;
    return hipSuccess;
}

#define LAUNCH_PARAMETERS                                                                                             \
    hipFunction_t f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY, \
        unsigned blockDimZ, unsigned sharedMemBytes, hipStream_t stream, void **kernelParams
#define LAUNCH(is_cooperative)                              \
    launch(f,                                               \
           (test_launch){"",                                \
                         stream,                            \
                         {gridDimX, gridDimY, gridDimZ},    \
                         {blockDimX, blockDimY, blockDimZ}, \
                         sharedMemBytes,                    \
                         is_cooperative,                    \
                         {0}},                              \
           kernelParams)

hipError_t hipModuleLaunchKernel(LAUNCH_PARAMETERS, void **extra) {
    ENTER();
    REQUIRE(!extra, "it has arguments of both kinds");
    return LAUNCH(false);
}

#if HIP_VERSION < 50500000
hipError_t hipModuleLaunchCooperativeKernel(LAUNCH_PARAMETERS);
#endif

hipError_t hipModuleLaunchCooperativeKernel(LAUNCH_PARAMETERS) {
    ENTER();
    REQUIRE(!stream || stream != test_driver.capturing, "it would run now, and not be captured");
    return LAUNCH(true);
}
