#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "conformance.h"
#include "failure.h"

static const char *const outcome_names[] = {
    [CONFORMANCE_PASSED] = "passed", [CONFORMANCE_FAILED] = "failed", [CONFORMANCE_SKIPPED] = "skipped"};
enum { OUTCOME_COUNT = sizeof outcome_names / sizeof *outcome_names };

static bool is_selected(const char *name, const word_list *filters) {
    for (uint32_t i = 0; i < filters->count; i++)
        if (strstr(name, filters->words[i])) return true;
    return filters->count == 0;
}

/* A mistyped filter would otherwise pass, having checked nothing. */
static bool check_filter(const char *filter) {
    for (uint32_t i = 0; i < conformance_count(); i++)
        if (strstr(conformance_name(i), filter)) return true;
    return FAIL_USAGE("no check's name contains '%s'", filter);
}

static conformance_outcome run_check(uint32_t index, gantry_device *device, json_writer *json) {
    if (!json) {
        /* The name goes out first, so that it shows which check is slow or has hung. */
        printf("%-48s ", conformance_name(index));
        fflush(stdout);
    }
    conformance_result result = conformance_run(index, device);
    bool explained = result.outcome != CONFORMANCE_PASSED;
    if (json) {
        json_open_object(json, NULL);
        json_string(json, "name", conformance_name(index));
        json_string(json, "outcome", outcome_names[result.outcome]);
        if (explained) json_string(json, "message", result.message);
        json_close_object(json);
    } else {
        printf("%s%s%s\n", outcome_names[result.outcome], explained ? ": " : "", explained ? result.message : "");
    }
    return result.outcome;
}

static bool run_checks(gantry_device *device, const word_list *filters, json_writer *json) {
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    if (!succeeded(gantry_device_get_info(device, &info))) return false;
    if (json) {
        json_string(json, "device", info.name);
        json_open_array(json, "checks");
    } else {
        printf("%s (%s)\n", info.name, info.description);
    }

    uint32_t counts[OUTCOME_COUNT] = {0};
    for (uint32_t i = 0; i < conformance_count(); i++)
        if (is_selected(conformance_name(i), filters)) counts[run_check(i, device, json)]++;

    uint32_t failed = counts[CONFORMANCE_FAILED];
    if (json) {
        json_close_array(json);
        for (int i = 0; i < OUTCOME_COUNT; i++) json_number(json, outcome_names[i], counts[i]);
        json_keep(json);
    } else {
        printf("%" PRIu32 " passed, %" PRIu32 " failed, %" PRIu32 " skipped\n", counts[CONFORMANCE_PASSED], failed,
               counts[CONFORMANCE_SKIPPED]);
    }
    return failed == 0 || FAIL("selftest_failed", "%s failed %" PRIu32 " of the checks", info.name, failed);
}

static bool selftest(const command_options *options, json_writer *json) {
    for (uint32_t i = 0; i < options->operands.count; i++)
        if (!check_filter(options->operands.words[i])) return false;
    gantry_device *device;
    if (!succeeded(gantry_device_open(options->device, &device))) return false;
    bool ok = run_checks(device, &options->operands, json);
    gantry_device_release(device);
    return ok;
}

const command selftest_command = {
    .name = "selftest",
    .summary = "Run the conformance suite on a device",
    .usage = "  gantry selftest [FILTER]... [OPTION]...\n\n"
             "With filters it runs only the checks whose names contain one.\n",
    .examples = "  gantry selftest --device cuda:0\n"
                "  gantry selftest scratch --device cpu:h100 --json\n",
    .option_sets = OPTIONS_DEVICE,
    .max_operands = UINT32_MAX,
    .run = selftest,
};
