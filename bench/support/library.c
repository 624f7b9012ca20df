#include "support/library.h"

#include <dlfcn.h>
#include <string.h>

#include "support/check.h"
#include "support/report.h"

void *library_open(const char *name) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) report_skip("%s", dlerror());
    return library;
}

void library_resolve(void *library, const char *name, void *field) {
    void *address = dlsym(library, name);
    if (!address) FAIL("%s", dlerror());
    memcpy(field, &address, sizeof address);
}
