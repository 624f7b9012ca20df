#include <sys/stat.h>

#include "fuzz/harness.h"
#include "language/portable.h"

static bool is_reading;

/* The reader finds no header, so an input does the same on every machine. libFuzzer's own calls pass here too. */
__typeof__(stat) __real_stat, __wrap_stat;
int __wrap_stat(const char *path, struct stat *status) {
    return is_reading ? -1 : __real_stat(path, status);
}

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    gantry_buffer expanded = {0};
    is_reading = true;
    gantry_status status =
        gantry_portable_read(source, NULL, (const char *const[]){"GANTRY_TARGET_CPU", NULL}, arena, &expanded, facts);
    is_reading = false;
    gantry_buffer_free(&expanded);
    return status;
}
