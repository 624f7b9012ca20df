#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include "abi.h"
#include "vendor/opencl/lists.h"

/* No installed header has Intel's private calls. tests/drivers/opencl/intel.c makes them on the real driver. */

TEST(constants) {
    abi_expect_constants(
        (const abi_constant[]){GANTRY_OPENCL_ERRORS(ABI_CONSTANT) GANTRY_OPENCL_CONSTANTS(ABI_CONSTANT){0}});
}

TEST(loader_symbols) {
    abi_expect_symbols((const abi_symbol[]){GANTRY_OPENCL_SYMBOLS(ABI_SYMBOL){0}}, LOADER_LIBRARY);
}

TEST(extension_symbols) {
    const abi_symbol symbols[] = {GANTRY_OPENCL_EXTENSION_SYMBOLS(ABI_SYMBOL){0}};
    for (const abi_symbol *symbol = symbols; symbol->name; symbol++)
        if (!symbol->same_type) FAIL("%s has another signature in Khronos's header", symbol->name);
}

TEST(layout) {
    abi_expect_same_layout();
    abi_expect_complete_layout(TEST_SOURCE_DIR "/src/vendor/opencl/types.h");
}
