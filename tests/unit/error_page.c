#include "base/error.h"
#include "base/file.h"
#include "support/test.h"

#include <string.h>

TEST(every_reason_has_a_row_in_the_manual) {
#define ROW(reason, name, status) "| `" name "` |",
    static const char *const rows[GANTRY_REASON_COUNT] = {GANTRY_REASONS(ROW)};
#undef ROW
    gantry_buffer page = {0};
    EXPECT_OK(gantry_file_read(TEST_SOURCE_DIR "/docs/errors.md", 1 << 20, &page));
    for (int i = 0; i < GANTRY_REASON_COUNT; i++)
        if (!strstr(gantry_buffer_text(&page), rows[i])) FAIL("docs/errors.md lacks the row %s", rows[i]);
    gantry_buffer_free(&page);
}
