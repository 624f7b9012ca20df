#include <level_zero/ze_api.h>

#include "abi.h"
#include "vendor/level_zero/lists.h"

TEST(constants) {
    abi_expect_constants((const abi_constant[]){GANTRY_LEVEL_ZERO_CONSTANTS(ABI_CONSTANT){0}});
    EXPECT_TEXT(GANTRY_LEVEL_ZERO_OFFSET_EXTENSION, ZE_GLOBAL_OFFSET_EXP_NAME);
    EXPECT_TEXT(GANTRY_LEVEL_ZERO_LARGE_MEMORY_EXTENSION, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
}

TEST(symbols) {
    abi_expect_symbols((const abi_symbol[]){GANTRY_LEVEL_ZERO_SYMBOLS(ABI_SYMBOL){0}}, "libze_loader.so.1");
}

TEST(layout) {
    abi_expect_same_layout();
    abi_expect_complete_layout(TEST_SOURCE_DIR "/src/vendor/level_zero/types.h");
}
