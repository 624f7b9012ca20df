/* The adapter over Intel's real driver, which simulates a GPU with the shape of an Arc Pro B60. */
#include "base/file.h"
#include "base/numbers.h"
#include "client.h"

TEST(the_cooperative_count_falls_with_local_memory) {
    static const size_t shapes[][3] = {{256}, {16, 16}, {8, 8, 4}};
    static const uint32_t kib[] = {0, 16, 32, 64, 128, 129}, expected[] = {160, 160, 80, 40, 20, 0};
    gantry_buffer spirv = {0};
    EXPECT_OK(gantry_file_read(TEST_BINARY_DIR "/tests/drivers/level_zero/native.spv", 1 << 20, &spirv));
    client_open(spirv.data, spirv.size, "k");
    gantry_buffer_free(&spirv);
    for (uint32_t dimensions = 1; dimensions <= 3; dimensions++)
        for (size_t i = 0; i < GANTRY_COUNT_OF(kib); i++) {
            uint32_t groups;
            EXPECT_SUCCESS(urKernelSuggestMaxCooperativeGroupCount(
                client.kernel, client.device, dimensions, shapes[dimensions - 1], (size_t)kib[i] << 10, &groups));
            EXPECT_EQUAL(groups, expected[i]);
        }
    client_close();
}
