#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "failure.h"
#include "report.h"

static void show_folder(const char *key, const char *title, const gantry_folder_info *info, json_writer *json) {
    if (json) {
        json_open_object(json, key);
        json_string(json, "path", info->path);
        json_boolean(json, "ignored", info->ignored);
        json_number(json, "entries", info->entries);
        json_number(json, "bytes", info->bytes);
        json_close_object(json);
        return;
    }
    puts(title);
    report_row("path", "%s", *info->path ? info->path : "none: HOME is not set");
    if (info->ignored && *info->path)
        report_row("ignored", "it can't be opened, or another user owns it or can write to it");
    report_row("entries", "%" PRIu64, info->entries);
    report_row("bytes", "%" PRIu64, info->bytes);
}

static bool run_cache(const command_options *options, json_writer *json) {
    gantry_folder_info cache = GANTRY_INIT(gantry_folder_info), tuning = GANTRY_INIT(gantry_folder_info);
    if (options->operands.count) {
        if (strcmp(options->operands.words[0], "clear") != 0)
            return FAIL_USAGE("cache takes 'clear' or nothing, not '%s'", options->operands.words[0]);
        if (!succeeded(gantry_cache_clear(&cache))) return false;
        show_folder("removed", "Removed from the compile cache", &cache, json);
        return true;
    }
    if (!succeeded(gantry_cache_get_info(&cache)) || !succeeded(gantry_tuning_get_info(&tuning))) return false;
    show_folder("cache", "Compile cache", &cache, json);
    show_folder("tuning", "Tuning results", &tuning, json);
    return true;
}

const command cache_command = {
    .name = "cache",
    .summary = "Show the compile cache and the tuning results, or empty the compile cache",
    .usage = "  gantry cache [clear] [OPTION]...\n\n"
             "GANTRY_CACHE_DIR and GANTRY_TUNING_DIR move the two folders. Clearing keeps the tuning results.\n",
    .examples = "  gantry cache\n"
                "  gantry cache clear\n",
    .max_operands = 1,
    .run = run_cache,
};
