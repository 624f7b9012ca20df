#include <amd_comgr.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#if HIP_VERSION_MAJOR < 7
#define GANTRY_HIPRTC_LIST const char **
#endif

#include "abi.h"
#include "vendor/hip/lists.h"

TEST(constants) {
    abi_expect_constants((const abi_constant[]){GANTRY_HIP_CONSTANTS(ABI_CONSTANT){0}});
}

/* Those that the header at hand declares. */
TEST(runtime_symbols) {
    abi_expect_symbols((const abi_symbol[]){GANTRY_HIP_SYMBOLS(ABI_SYMBOL){0}}, RUNTIME_LIBRARY);
#if HIP_VERSION >= 50500000
    abi_expect_symbols((const abi_symbol[]){GANTRY_HIP_5_5_SYMBOLS(ABI_SYMBOL){0}}, RUNTIME_LIBRARY);
#endif
#if HIP_VERSION_MAJOR >= 6
    abi_expect_symbols((const abi_symbol[]){GANTRY_HIP_6_SYMBOLS(ABI_SYMBOL){0}}, RUNTIME_LIBRARY);
#else
    abi_expect_symbols((const abi_symbol[]){GANTRY_HIP_5_SYMBOLS(ABI_SYMBOL){0}}, RUNTIME_LIBRARY);
#endif
}

TEST(compiler_symbols) {
    abi_expect_symbols((const abi_symbol[]){GANTRY_HIPRTC_SYMBOLS(ABI_SYMBOL){0}}, HIPRTC_LIBRARY);
    abi_expect_symbols((const abi_symbol[]){GANTRY_COMGR_SYMBOLS(ABI_SYMBOL){0}}, COMGR_LIBRARY);
}

TEST(properties) {
#define EXPECT_PROPERTY(type, name, old_offset, new_offset)                               \
    EXPECT(__builtin_types_compatible_p(__typeof__(((hipDeviceProp_t *)0)->name), type)); \
    EXPECT_EQUAL(offsetof(hipDeviceProp_t, name), ((const int[]){old_offset, new_offset})[HIP_VERSION_MAJOR >= 6]);
    GANTRY_HIP_PROPERTIES(EXPECT_PROPERTY)
}

TEST(layout) {
    abi_expect_same_layout();
    abi_expect_complete_layout(TEST_SOURCE_DIR "/src/vendor/hip/types.h");
}
