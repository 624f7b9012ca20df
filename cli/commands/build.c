#include <stdio.h>
#include <string.h>

#include "command.h"
#include "failure.h"
#include "output.h"
#include "target.h"

static void print_log(void *rule, const char *log) {
    (void)rule;
    fputs(log, stderr);
}

/* As make reads it. */
static void add_path(void *rule, const char *path) {
    for (; *path; path++) {
        if (strchr(" #$", *path)) fputc(*path == '$' ? '$' : '\\', rule);
        fputc(*path, rule);
    }
    fputc(' ', rule);
}

static bool write_bundle(const command_options *options, FILE *rule) {
    gantry_program_options how = target_program_options(options);
    gantry_bundle_desc bundle = {sizeof bundle,    options->check,      options->output,
                                 options->targets, .on_log = print_log, .on_file = rule ? add_path : NULL,
                                 .user = rule};
    if (rule) {
        add_path(rule, options->output);
        fputs(": ", rule);
    }
    return succeeded(gantry_bundle_build(options->operands.words[0], &how, &bundle));
}

static bool write_with_rule(const command_options *options, const output_file *bundle) {
    output_file depfile = {0};
    bool ok = output_prepare(&depfile, options->depfile) &&
              (!output_is_same_file(&depfile, bundle) || FAIL_USAGE("-o and --depfile both name '%s'", depfile.path));
    FILE *rule = ok ? output_open(&depfile) : NULL;
    ok = rule && write_bundle(options, rule);
    if (rule) {
        fputc('\n', rule);
        ok = output_close(&depfile, rule) && ok && output_commit(&depfile);
    }
    output_free(&depfile);
    return ok;
}

static bool build(const command_options *options, json_writer *json) {
    if (!options->operands.count || !options->output || !options->targets)
        return FAIL_USAGE("build needs a FILE, -o OUT and --for TARGETS");
    output_file trial;
    bool ok = output_prepare(&trial, options->output) &&
              (options->depfile ? write_with_rule(options, &trial) : write_bundle(options, NULL));
    output_free(&trial);
    if (!ok) return false;
    if (json) {
        json_string(json, "output", options->output);
        json_list(json, "targets", options->targets);
    } else {
        printf("Wrote %s, for %s\n", options->output, options->targets);
    }
    return true;
}

const command build_command = {
    .name = "build",
    .summary = "Compile a program for several targets into one bundle, which loads with no compiler",
    .usage = "  gantry build FILE -o OUT --for TARGET[,TARGET]... [OPTION]...\n\n"
             "A TARGET is cpu, spirv, or an architecture such as sm_90 or gfx942.\n",
    .examples = "  gantry build saxpy.c -o saxpy.gantry --for cpu\n"
                "  gantry build tile.c -o tile.gantry --for cpu,sm_90,gfx942,spirv -D TILE=32\n",
    .option_sets = OPTIONS_SOURCE | OPTIONS_BUILD | OPTIONS_OUTPUT | OPTIONS_BUNDLE,
    .max_operands = 1,
    .run = build,
};
