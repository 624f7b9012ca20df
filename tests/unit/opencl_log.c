#include "backend/opencl/program.h"
#include "support/test.h"

TEST(places_follow_line_directives) {
    const char *text = "#define A\n#line 1 \"a b.c\"\none\n#line 40\nforty\nforty-one\n#line 7 \"b.h\"\nseven\n";
    gantry_buffer log = {0};
    gantry_buffer_append_text(
        &log, "<kernel>:1:2: x\n<kernel>:3:1: y\n<kernel>:6:9: z\nsee <kernel>:8:1, other.h:3, /a/copy.h:3:1");
    gantry_opencl_log_restore_lines(text, "copy.h\0#line 1 \"own.h\"\none\ntwo\n\0", &log);
    EXPECT_TEXT(log.data, "<kernel>:1:2: x\na b.c:1:1: y\na b.c:41:9: z\nsee b.h:7:1, other.h:3, own.h:2:1");
    gantry_buffer_free(&log);
}
