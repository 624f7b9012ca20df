/* What the test driver's files share. One lock guards it all. */
#ifndef TESTS_DRIVERS_LEVEL_ZERO_STATE_H
#define TESTS_DRIVERS_LEVEL_ZERO_STATE_H

#include <level_zero/ze_ddi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "test_driver.h"

enum { UNITS = 20, UNIT_THREADS = 64, LOCAL_BYTES = 128 << 10, SUB_GROUP = 32, COMPUTE_GROUP = 2 };

typedef enum object_kind { CONTEXT, MEMORY, LIST, POOL, EVENT, MODULE, LOG, KERNEL } object_kind;

/* Every object begins with this. */
typedef struct object {
    struct object *next, *parent;
    object_kind kind;
    unsigned children, pending; /* commands that use it */
    void (*finish)(struct object *);
} object;

void *object_create(object_kind kind, size_t size, void *parent);
bool object_is(const void *handle, object_kind kind);
ze_result_t object_destroy(void *handle, object_kind kind, const char *call);

/* The allocation that holds the address, or NULL. */
object *find_memory(const void *address);

extern pthread_mutex_t driver_lock;
void unlock_driver(const int *held);
ze_result_t record_call(const char *call);
ze_result_t misuse(const char *call, const char *rule);

/* Each function of the driver starts with this. */
#define ENTER(name)                                                                              \
    static const char call[] = #name;                                                            \
    __attribute__((cleanup(unlock_driver), unused)) int held = pthread_mutex_lock(&driver_lock); \
    ze_result_t entered = record_call(call);                                                     \
    if (entered) return entered
#define RULE(condition) \
    if (!(condition)) return misuse(call, #condition)

/* Exports the function that fills one of the loader's tables. */
#define TABLE(Name, type, ...)                                                           \
    ze_result_t test_zeGet##Name##ProcAddrTable(ze_api_version_t version, type *table);  \
    ze_result_t test_zeGet##Name##ProcAddrTable(ze_api_version_t version, type *table) { \
        (void)version;                                                                   \
        *table = (type){__VA_ARGS__};                                                    \
        return ZE_RESULT_SUCCESS;                                                        \
    }

/* Copies a kernel's state into `launch`, and lists the objects that it uses. */
ze_result_t kernel_capture(const char *call, ze_kernel_handle_t handle, test_launch *launch, object **used);

#endif
