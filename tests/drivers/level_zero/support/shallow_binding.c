/* Preloaded in sanitized tests. Intel's compiler and driver open libraries with RTLD_DEEPBIND, for which
 * AddressSanitizer ends the process. They stay loaded too, so that leaks.txt can name them. */
#include <dlfcn.h>

void *dlopen(const char *file, int mode) {
    void *(*next)(const char *, int);
    *(void **)&next = dlsym(RTLD_NEXT, "dlopen");
    return next(file, (mode & ~RTLD_DEEPBIND) | RTLD_NODELETE);
}
