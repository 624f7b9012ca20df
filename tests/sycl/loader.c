/* Stands in for a loader of Unified Runtime, of the kind that KIND names, and asks the adapter for two tables. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#define KNOWN 0
#define NEWER 1
#define OLDER 2
#define SHIFTED 3

enum { VERSION = 12, ADAPTER_SLOTS = 7 };

/* Only their names matter. */
#if KIND == OLDER
#define urQueueFlush not_exported_by_that_name
#elif KIND == NEWER
const char urKernelLaunchSomehow = 0;
#endif
#define _UR_API(name) const char name = 0;
#include <ur_api_funcs.def>

typedef int get_table(int version, void *table);
typedef int get_adapters(uint32_t room, void *adapters, uint32_t *count);

int main(int argc, char **argv) {
    void *adapter = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!adapter) return 2;
    get_adapters *slots[64] = {0};
    int tables = ((get_table *)dlsym(adapter, "urGetAdapterProcAddrTable"))(VERSION, slots) == 0;
    tables += ((get_table *)dlsym(adapter, "urGetPlatformProcAddrTable"))(VERSION, slots + ADAPTER_SLOTS +
                                                                                       (KIND == SHIFTED)) == 0;
    uint32_t adapters = 0;
    if (slots[0]) slots[0](0, NULL, &adapters);
    printf("%d tables, %u adapters\n", tables, adapters);
    return 0;
}
