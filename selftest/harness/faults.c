#include "harness/faults.h"

#include <string.h>

gantry_kernel *fault_kernel(const char *name) {
    if (strstr(check_file(), ".cu")) check_require_cuda_source();
    return check_load_kernel(check_file(), name);
}

static uint32_t find_marked_line(const char *kernel) {
    const char *source = check_source(check_file()), *start = strstr(source, check_format("void %s(", kernel));
    const char *mark = start ? strstr(start, "/* fault */") : NULL;
    EXPECT(mark);
    uint32_t line = 1;
    while (source < mark) line += *source++ == '\n';
    return line;
}

static void expect_device_works(void) {
    uint32_t *data = check_zeros(64 * sizeof *data);
    RUN(fault_kernel("write_word"), USUAL_SHAPE, GANTRY_ARGS(data, 63));
    EXPECT_EQUAL(check_read_word(data + 63), 1);
}

void fault_expect(const char *file, int line, gantry_status status, const char *reason, gantry_kernel *kernel,
                  const char *who, const char *what, uint32_t count) {
    check_error(file, line, status, reason);
    check_equal(file, line, "the status", status, GANTRY_ERROR_CHECK);
    const char *message = check_format("%s", gantry_last_error()->message), *name = check_kernel_info(kernel).name;
    const char *place = if_full(check_format(", at %s:%" PRIu32, check_file(), find_marked_line(name)));
    const char *times = count > 1 ? check_format(" (%" PRIu32 " times)", count) : "";
    check_text(file, line, "the message", message,
               check_format("kernel '%s'%s: %s%s%s", name, who, what, place, times));
    expect_device_works();
}
