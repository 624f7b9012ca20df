/* Runs the conformance suite on one device, for CTest. With more arguments, it runs only the checks whose names
 * contain one, or after --except all the others. */
#include "conformance.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static bool is_selected(const char *name, int part_count, char **parts) {
    if (part_count > 1 && strcmp(parts[0], "--except") == 0) return !is_selected(name, part_count - 1, parts + 1);
    for (int i = 0; i < part_count; i++)
        if (strstr(name, parts[i])) return true;
    return part_count == 0;
}

/* An absent device skips and a broken one fails. The CPU is never absent. */
static int report_unopened(const char *name) {
    const gantry_error *error = gantry_last_error();
    bool absent = strcmp(error->reason, "device_not_found") == 0 && strncmp(name, "cpu", strlen("cpu")) != 0;
    printf("%s: %s\n", absent ? "skipped" : "FAILED", error->message);
    return absent ? EXIT_SKIPPED : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: %s DEVICE [--except] [PART-OF-NAME...]\n", argv[0]);
        return EXIT_USAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    gantry_device *device;
    if (gantry_device_open(argv[1], &device) != GANTRY_OK) return report_unopened(argv[1]);

    int counts[CONFORMANCE_SKIPPED + 1] = {0};
    for (uint32_t i = 0; i < conformance_count(); i++) {
        const char *name = conformance_name(i);
        if (!is_selected(name, argc - 2, argv + 2)) continue;
        conformance_result result = conformance_run(i, device);
        counts[result.outcome]++;
        switch (result.outcome) {
        case CONFORMANCE_PASSED: printf("passed: %s\n", name); break;
        case CONFORMANCE_FAILED: printf("FAILED %s\n  %s\n", name, result.message); break;
        case CONFORMANCE_SKIPPED: printf("skipped: %s: %s\n", name, result.message); break;
        }
    }
    gantry_device_release(device);

    int passed = counts[CONFORMANCE_PASSED], failed = counts[CONFORMANCE_FAILED], skipped = counts[CONFORMANCE_SKIPPED];
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    if (failed || passed + skipped == 0) return EXIT_FAILURE;
    return passed ? EXIT_SUCCESS : EXIT_SKIPPED;
}
