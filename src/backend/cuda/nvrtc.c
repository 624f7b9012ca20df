#include "backend/cuda/nvrtc.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/driver.h"
#include "base/file.h"
#include "base/numbers.h"

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13, PATH_BYTES = sizeof(((gantry_nvrtc_files *)0)->library) };

static gantry_nvrtc_files found;
static gantry_nvrtc_functions loaded;
static char load_problem[512];

/* The folder is the first `length` bytes of `folder`. */
static bool has_file(const char *folder, size_t length, const char *name, char path[PATH_BYTES]) {
    int size = snprintf(path, PATH_BYTES, "%.*s/%s", (int)length, folder, name);
    return length > 0 && size < PATH_BYTES && gantry_file_exists(path);
}

static bool take_library(const char *path) {
    return path && realpath(path, found.library);
}

static bool search_path_list(const char *list, const char *name) {
    char path[PATH_BYTES];
    while (list && *list) {
        size_t length = strcspn(list, ":");
        if (has_file(list, length, name, path)) return take_library(path);
        list += length + (list[length] == ':');
    }
    return false;
}

static const char *toolkit_root(size_t index) {
    const char *roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"), "/usr/local/cuda", "/usr"};
    if (index >= GANTRY_COUNT_OF(roots)) return NULL;
    return roots[index] ? roots[index] : "";
}

static bool search_toolkits(const char *name) {
    static const char *const folders[] = {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"};
    const char *root;
    for (size_t i = 0; (root = toolkit_root(i)); i++)
        for (size_t j = 0; j < GANTRY_COUNT_OF(folders); j++) {
            char relative[128], path[PATH_BYTES];
            snprintf(relative, sizeof relative, "%s/%s", folders[j], name);
            if (has_file(root, strlen(root), relative, path)) return take_library(path);
        }
    return false;
}

/* A copy that a neighbour such as PyTorch has loaded comes first. The loader's own search comes last, as it loads. */
static bool find_version(int major) {
    char name[32], problem[1];
    snprintf(name, sizeof name, "libnvrtc.so.%d", major);
    void *library = gantry_library_find_loaded(name);
    if (!library && (search_path_list(getenv("LD_LIBRARY_PATH"), name) || search_toolkits(name))) return true;
    if (!library) library = gantry_library_open(name, problem, sizeof problem);
    return library && take_library(gantry_library_path(library));
}

static bool take_headers(const char *folder, size_t length, const char *relative) {
    char probe[128], path[PATH_BYTES];
    snprintf(probe, sizeof probe, "%s/cooperative_groups.h", relative);
    if (!has_file(folder, length, probe, path)) return false;
    snprintf(found.headers, sizeof found.headers, "%.*s", (int)gantry_path_directory_length(path) - 1, path);
    return true;
}

/* Beside the library in a toolkit, in NVIDIA's Python packages or in Debian's; else in any toolkit. */
static void find_headers(void) {
    static const char *const beside[] = {"../include", "../../cuda_runtime/include", "../../include"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(beside); i++)
        if (take_headers(found.library, gantry_path_directory_length(found.library), beside[i])) return;
    const char *root;
    for (size_t i = 0; (root = toolkit_root(i)); i++)
        if (take_headers(root, strlen(root), "include")) return;
}

/* A driver runs the cubins of its own major version and of older ones, so a newer NVRTC is the last resort. */
static bool find_library(void) {
    const char *chosen = getenv("GANTRY_NVRTC");
    if (chosen && *chosen) return take_library(chosen);
    int version = gantry_cuda_driver_version();
    int driver_major = version >= 1000 * OLDEST_MAJOR ? version / 1000 : NEWEST_MAJOR;
    for (int major = driver_major; major >= OLDEST_MAJOR; major--)
        if (find_version(major)) return true;
    for (int major = driver_major + 1; major <= NEWEST_MAJOR; major++)
        if (find_version(major)) return true;
    return false;
}

static void find(void) {
    if (find_library())
        find_headers();
    else
        found.library[0] = '\0';
}

gantry_status gantry_nvrtc_find(const gantry_nvrtc_files **files) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find);
    *files = &found;
    if (found.library[0]) return GANTRY_OK;
    const char *chosen = getenv("GANTRY_NVRTC");
    if (chosen && *chosen) return GANTRY_FAIL(COMPILER_NOT_FOUND, "GANTRY_NVRTC names %s, which doesn't exist", chosen);
    return GANTRY_FAIL(COMPILER_NOT_FOUND,
                       "compiling for CUDA needs NVRTC %d or later (libnvrtc.so.%d); install the CUDA "
                       "toolkit, or set CUDA_HOME or GANTRY_NVRTC",
                       OLDEST_MAJOR, NEWEST_MAJOR);
}

static void load(void) {
    typedef gantry_nvrtc_functions symbol_table;
    static const gantry_symbol symbols[] = {GANTRY_NVRTC_SYMBOLS(GANTRY_SYMBOL_ENTRY)};
    void *library = gantry_library_open(found.library, load_problem, sizeof load_problem);
    if (!library) return;
    const char *missing = gantry_library_resolve(library, symbols, GANTRY_COUNT_OF(symbols), &loaded);
    if (missing) {
        snprintf(load_problem, sizeof load_problem, "it lacks %s", missing);
        return;
    }

    /* NVRTC opens its built-ins by name alone, and wouldn't find them outside the loader's path. */
    int major = 0, minor = 0;
    char name[64], path[PATH_BYTES], problem[1];
    loaded.nvrtcVersion(&major, &minor);
    snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", major, minor);
    if (has_file(found.library, gantry_path_directory_length(found.library), name, path))
        gantry_library_open(path, problem, sizeof problem);
}

gantry_status gantry_nvrtc_load(const gantry_nvrtc_functions **functions) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const gantry_nvrtc_files *files;
    GANTRY_TRY(gantry_nvrtc_find(&files));
    pthread_once(&once, load);
    *functions = &loaded;
    return load_problem[0] ? GANTRY_FAIL(COMPILER_NOT_FOUND, "cannot use %s: %s", files->library, load_problem)
                           : GANTRY_OK;
}
