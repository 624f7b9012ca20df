/* This makes cuda.h declare every version of each function, under the name that the driver exports. */
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <nvrtc.h>

#include "abi.h"
#include "vendor/cuda/lists.h"

TEST(constants) {
    abi_expect_constants((const abi_constant[]){GANTRY_CUDA_CONSTANTS(ABI_CONSTANT){0}});
}

TEST(driver_symbols) {
    abi_expect_symbols((const abi_symbol[]){GANTRY_CUDA_SYMBOLS(ABI_SYMBOL){0}}, DRIVER_LIBRARY);
}

TEST(nvrtc_symbols) {
    abi_expect_symbols((const abi_symbol[]){GANTRY_NVRTC_SYMBOLS(ABI_SYMBOL){0}}, NVRTC_LIBRARY);
}

TEST(layout) {
    abi_expect_same_layout();
    abi_expect_complete_layout(TEST_SOURCE_DIR "/src/vendor/cuda/types.h");
}
