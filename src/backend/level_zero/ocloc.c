#include "backend/level_zero/ocloc.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "backend/level_zero/vendor_lists.h"
#include "base/library.h"
#include "base/numbers.h"
#include "compile/opencl_c/folders.h"

/* Of files that exist only in memory. */
#define SOURCE_NAME "gantry.cl"
#define COMMANDS_NAME "gantry.txt"

typedef struct symbol_table {
    GANTRY_OCLOC_SYMBOLS(GANTRY_SYMBOL_FIELD)
} symbol_table;

typedef struct outputs {
    uint32_t count;
    uint8_t **data;
    uint64_t *sizes;
    char **names;
} outputs;

static symbol_table ocloc;
static const char *library_path;
static char problem[300];

/* The library has no versioned name. */
static void load(void) {
    static const gantry_symbol symbols[] = {GANTRY_OCLOC_SYMBOLS(GANTRY_SYMBOL_ENTRY)};
    void *library = gantry_library_open("libocloc.so", problem, sizeof problem);
    if (!library) return;
    if (gantry_library_resolve(library, symbols, GANTRY_COUNT_OF(symbols), &ocloc))
        strcpy(problem, "libocloc.so is too old");
    else
        library_path = gantry_library_path(library);
}

gantry_status gantry_ocloc_find(const char **path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *path = library_path;
    if (library_path) return GANTRY_OK;
    return GANTRY_FAIL(COMPILER_NOT_FOUND, "Intel's compiler, ocloc, is needed for OpenCL C and portable kernels (%s)",
                       problem);
}

/* It catches two signals while it runs, with one jump buffer for all threads, and doesn't put default actions back. */
static int invoke(const char **words, unsigned word_count, const gantry_buffer *text, const gantry_buffer *commands,
                  outputs *out) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *names[] = {SOURCE_NAME, COMMANDS_NAME};
    const uint8_t *data[] = {(const uint8_t *)gantry_buffer_text(text), (const uint8_t *)gantry_buffer_text(commands)};
    uint64_t sizes[] = {text->size + 1, commands->size + 1};
    struct sigaction on_fault, on_illegal;
    pthread_mutex_lock(&lock);
    sigaction(SIGSEGV, NULL, &on_fault);
    sigaction(SIGILL, NULL, &on_illegal);
    int result = ocloc.oclocInvoke(word_count, words, 2, data, sizes, names, 0, NULL, NULL, NULL, &out->count,
                                   &out->data, &out->sizes, &out->names);
    sigaction(SIGSEGV, &on_fault, NULL);
    sigaction(SIGILL, &on_illegal, NULL);
    pthread_mutex_unlock(&lock);
    return result;
}

static bool starts_with(const char *text, size_t length, const char *start) {
    return length >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

/* Leaves out blank lines, and what it says of itself. */
static void append_log(const char *text, size_t size, gantry_buffer *log) {
    static const char *const chatter[] = {"\n", "Auto-detected target", "Build failed", "Command was"};
    for (const char *end = text + strnlen(text, size), *next; text < end; text = next) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        next = newline ? newline + 1 : end;
        bool wanted = true;
        for (size_t i = 0; i < GANTRY_COUNT_OF(chatter); i++)
            wanted &= !starts_with(text, (size_t)(next - text), chatter[i]);
        if (wanted) gantry_buffer_append(log, text, (size_t)(next - text));
    }
}

/* Older versions print a command that fails to the process's output, unless it comes from a list of commands. A list
 * can't hold every character, and makes a folder for its outputs unless it names one. */
static int run(const gantry_buffer *text, const char *device, const char *options, outputs *out) {
    const char *listed[] = {"ocloc", "multi", COMMANDS_NAME, "-q"};
    const char *direct[] = {"ocloc",     "compile", "-q",   "-spv_only", "-file",
                            SOURCE_NAME, "-device", device, "-options",  options};
    gantry_buffer commands = {0};
    gantry_buffer_format(&commands, "-spv_only -out_dir . -file " SOURCE_NAME " -device %s -options '%s'", device,
                         options);
    int result = commands.failed || strpbrk(options, "'\n")
                     ? invoke(direct, GANTRY_COUNT_OF(direct), text, &commands, out)
                     : invoke(listed, GANTRY_COUNT_OF(listed), text, &commands, out);
    gantry_buffer_free(&commands);
    return result;
}

gantry_status gantry_ocloc_compile(const char *path, const gantry_buffer *text, const char *device, const char *options,
                                   const char *headers, gantry_buffer *spirv, gantry_buffer *log) {
    const char *library;
    GANTRY_TRY(gantry_ocloc_find(&library));
    outputs out = {0};
    gantry_opencl_c_opened opened;
    gantry_status status = gantry_opencl_c_open_folders(options, headers, &opened);
    int result = status == GANTRY_OK ? run(text, device, gantry_buffer_text(&opened.options), &out) : 0;
    gantry_opencl_c_close_folders(&opened);
    GANTRY_TRY(status);
    for (uint32_t i = 0; i < out.count; i++) {
        const char *extension = strrchr(out.names[i], '.');
        if (extension && strcmp(extension, ".spv") == 0) gantry_buffer_append(spirv, out.data[i], out.sizes[i]);
        if (strcmp(out.names[i], "stdout.log") == 0) append_log((const char *)out.data[i], out.sizes[i], log);
    }
    ocloc.oclocFreeOutput(&out.count, &out.data, &out.sizes, &out.names);
    GANTRY_TRY(gantry_buffer_check(spirv));
    if (result == 0 && spirv->size) return gantry_buffer_check(log);
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s doesn't compile:\n%s", path, gantry_buffer_text(log));
}
