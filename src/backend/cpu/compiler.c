#include "backend/cpu/compiler.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/cpu/host.h"
#include "base/file.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "base/process.h"

extern const char gantry_embedded_cpu_prelude[], gantry_embedded_cpu_entry[];

/* clang-format off */
static const char *const compile_options[] = {
    "-c", "-pipe", "-std=c11", "-O3", "-fPIC", "-fvisibility=hidden", "-fsigned-char", "-fno-math-errno",
#if defined(__x86_64__)
    "-march=native",
#elif defined(__aarch64__) || defined(__powerpc64__)
    "-mcpu=native",
#endif
    "-g1", /* lets the linker's messages, and debuggers, name the user's lines */
    "-fstack-usage",
    /* What a GPU's compiler would refuse */
    "-Werror=implicit-function-declaration", "-Werror=implicit-int", "-Werror=int-conversion",
    "-Werror=incompatible-pointer-types", "-Werror=vla",
    NULL};
/* clang-format on */

/* Linking is a step of its own because a link with -ffast-math adds code that flushes denormals in the whole process.
 */
static const char *const link_options[] = {"-shared", "-nostartfiles", "-Wl,-z,defs", "-Wl,-z,noexecstack", NULL};

static gantry_status find_compiler(char path[PATH_MAX]) {
    const char *chosen = getenv("GANTRY_CC");
    if (chosen && *chosen) {
        if (gantry_process_find(chosen, path)) return GANTRY_OK;
        return GANTRY_FAIL(COMPILER_NOT_FOUND, "GANTRY_CC is '%s', which is not a program", chosen);
    }
    if (gantry_process_find("cc", path) || gantry_process_find("gcc", path) || gantry_process_find("clang", path))
        return GANTRY_OK;
    return GANTRY_FAIL(COMPILER_NOT_FOUND,
                       "the CPU device needs a C compiler: put cc, gcc or clang on PATH, or name one in GANTRY_CC");
}

static gantry_status identify(const gantry_compile_request *request, gantry_buffer *identity) {
    (void)request;
    char path[PATH_MAX], target[PATH_MAX];
    struct stat file;
    GANTRY_TRY(find_compiler(path));
    if (!realpath(path, target) || stat(target, &file) != 0)
        return GANTRY_FAIL_WITH_CODE(COMPILER_NOT_FOUND, errno, "%s: %s", path, strerror(errno));

    /* Both names count, since a wrapper such as ccache acts on the one that it is called by. */
    gantry_buffer_format(identity, "%s\n%s\n%jd bytes, changed at %jd.%09ld\n%s", path, target, (intmax_t)file.st_size,
                         (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec, gantry_cpu_host_get()->identity);
    for (const char *const *option = compile_options; *option; option++) gantry_buffer_format(identity, "%s ", *option);
    for (const char *const *option = link_options; *option; option++) gantry_buffer_format(identity, "%s ", *option);
    return gantry_buffer_check(identity);
}

enum { FILE_NAME_BYTES = 16 };

typedef struct build_state {
    const gantry_compile_request *request;
    gantry_compiled *compiled;
    char compiler[PATH_MAX];
    char folder[PATH_MAX - FILE_NAME_BYTES];
    char source[PATH_MAX], object[PATH_MAX], frames[PATH_MAX], library[PATH_MAX], log[PATH_MAX];
    size_t word_count;
    const char *words[]; /* the next command */
} build_state;

static gantry_status make_folder(build_state *build) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    snprintf(build->folder, sizeof build->folder, "%s%s/gantry-XXXXXX", *parent == '/' ? "" : "./", parent);
    if (!mkdtemp(build->folder))
        return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot make a folder in %s to compile in: %s", parent,
                                     strerror(errno));
    snprintf(build->source, PATH_MAX, "%s/program.c", build->folder);
    snprintf(build->object, PATH_MAX, "%s/program.o", build->folder);
    snprintf(build->frames, PATH_MAX, "%s/program.su", build->folder);
    snprintf(build->library, PATH_MAX, "%s/program.so", build->folder);
    snprintf(build->log, PATH_MAX, "%s/log", build->folder);
    return GANTRY_OK;
}

/* The user's options may have made files besides ours. */
static void remove_folder(const char *path) {
    DIR *folder = opendir(path);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));) unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
    }
    rmdir(path);
}

static gantry_status write_source(const build_state *build) {
    const gantry_source *source = build->request->source;
    int descriptor = open(build->source, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written = descriptor >= 0 && gantry_file_write_descriptor(descriptor, source->data, source->size);
    if (descriptor >= 0 && close(descriptor) != 0) written = false;
    if (written) return GANTRY_OK;
    return GANTRY_FAIL_WITH_CODE(SYSTEM_ERROR, errno, "cannot write %s: %s", build->source, strerror(errno));
}

static void add_word(build_state *build, const char *word) {
    build->words[build->word_count++] = word;
}

static void start_command(build_state *build, const char *const *options, const char *input, const char *output) {
    build->word_count = 0;
    add_word(build, build->compiler);
    while (*options) add_word(build, *options++);
    add_word(build, input);
    add_word(build, "-o");
    add_word(build, output);
}

static void add_user_options(build_state *build, bool linking) {
    for (const char *const *option = build->request->options; *option; option++) {
        bool links =
            strncmp(*option, "-l", 2) == 0 || strncmp(*option, "-L", 2) == 0 || strncmp(*option, "-Wl,", 4) == 0;
        if (links == linking) add_word(build, *option);
    }
}

/* A compiler that fails leaves no output, which tells the outcome where the exit status was lost. */
static gantry_status run_command(build_state *build, const char *output) {
    gantry_process_outcome outcome;
    add_word(build, NULL);
    GANTRY_TRY(gantry_process_run(build->words, build->log, &outcome));

    gantry_buffer *log = &build->compiled->parts[GANTRY_PART_LOG];
    gantry_buffer_truncate(log, 0);
    GANTRY_TRY(gantry_file_read(build->log, GANTRY_MAX_BINARY_BYTES, log));
    const char *path = build->request->source->path;
    if (outcome == GANTRY_PROCESS_KILLED)
        return GANTRY_FAIL(SYSTEM_ERROR, "%s was killed while it compiled %s", build->compiler, path);
    if (outcome != GANTRY_PROCESS_FAILED && gantry_file_exists(output)) return GANTRY_OK;
    if (log->size == 0) return GANTRY_FAIL(INVALID_PROGRAM, "%s: %s failed with no message", path, build->compiler);
    return GANTRY_FAIL(INVALID_PROGRAM, "%s", log->data);
}

static gantry_status compile_object(build_state *build) {
    uint32_t flags = build->request->flags;
    start_command(build, compile_options, build->source, build->object);
    if (flags & GANTRY_PROGRAM_FAST_MATH) add_word(build, "-ffast-math");
    add_word(build, flags & GANTRY_PROGRAM_NO_FMA ? "-ffp-contract=off" : "-ffp-contract=fast");
    add_user_options(build, false);
    return run_command(build, build->object);
}

static gantry_status link_library(build_state *build) {
    start_command(build, link_options, build->object, build->library);
    add_user_options(build, true);
    add_word(build, "-lm");
    return run_command(build, build->library);
}

/* Each line is "place:function<tab>bytes<tab>kind". A chain of calls holds one entry point, and at worst every helper.
 */
static uint64_t sum_frames(char *report) {
    uint64_t largest_entry = 0, helpers = 0;
    for (char *rest, *line = strtok_r(report, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *name = strrchr(line, ':'), *tab = name ? strchr(name, '\t') : NULL;
        if (!tab) continue;
        uint64_t bytes = strtoull(tab + 1, NULL, 10);
        if (strstr(name, ":gantry_run_") == name)
            largest_entry = gantry_max(largest_entry, bytes);
        else
            helpers = gantry_saturating_add(helpers, bytes);
    }
    return gantry_saturating_add(largest_entry, helpers);
}

static gantry_status measure_frames(const build_state *build, uint64_t *bytes) {
    if (!gantry_file_exists(build->frames)) return GANTRY_OK; /* Clang writes none for a program with no code */
    gantry_buffer report = {0};
    gantry_status status = gantry_file_read(build->frames, GANTRY_MAX_BINARY_BYTES, &report);
    if (status == GANTRY_OK) *bytes = sum_frames(report.data);
    gantry_buffer_free(&report);
    if (*bytes <= GANTRY_CPU_MAX_FRAME_BYTES) return status;
    return GANTRY_FAIL(INVALID_PROGRAM, "%s: one item's variables take %" PRIu64 " bytes of stack, and the limit is %d",
                       build->request->source->path, *bytes, GANTRY_CPU_MAX_FRAME_BYTES);
}

static gantry_status build_in_folder(build_state *build) {
    gantry_buffer *binary = &build->compiled->parts[GANTRY_PART_BINARY];
    gantry_cpu_trailer trailer = {0};
    GANTRY_TRY(write_source(build));
    GANTRY_TRY(compile_object(build));
    GANTRY_TRY(measure_frames(build, &trailer.frame_bytes));
    GANTRY_TRY(link_library(build));
    GANTRY_TRY(gantry_file_read(build->library, GANTRY_MAX_BINARY_BYTES, binary));
    gantry_buffer_append(binary, &trailer, sizeof trailer);
    return gantry_buffer_check(binary);
}

static gantry_status compile(const gantry_compile_request *request, gantry_compiled *compiled) {
    enum { OTHER_WORDS = 8 };
    size_t max_words = GANTRY_COUNT_OF(compile_options) + GANTRY_COUNT_OF(link_options) + OTHER_WORDS;
    for (const char *const *option = request->options; *option; option++) max_words++;
    build_state *build = gantry_heap_allocate(1, sizeof *build + max_words * sizeof build->words[0]);
    if (!build) return GANTRY_FAIL_MEMORY();
    build->request = request;
    build->compiled = compiled;

    gantry_status status = find_compiler(build->compiler);
    if (status == GANTRY_OK) status = make_folder(build);
    if (status == GANTRY_OK) {
        status = build_in_folder(build);
        remove_folder(build->folder);
    }
    gantry_heap_free(build);
    return status;
}

const gantry_compiler gantry_cpu_compiler = {
    .identify = identify,
    .compile = compile,
    .prelude = gantry_embedded_cpu_prelude,
    .entry = gantry_embedded_cpu_entry,
    .epilogue = "",
    .target_macro = "GANTRY_TARGET_CPU",
};
