#include "core/suspects.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"

void gantry_suspects_add_new(gantry_suspects *suspects, uint64_t id, const char *name) {
    pthread_mutex_lock(&suspects->lock);
    uint32_t count = atomic_load(&suspects->count);
    if (count < GANTRY_NAMED_SUSPECTS) {
        size_t length = strnlen(name, GANTRY_SUSPECT_BYTES - 1);
        memcpy(suspects->names[count], name, length);
        suspects->names[count][length] = '\0';
        atomic_store_explicit(&suspects->ids[count], id, memory_order_relaxed);
    }
    if (count <= GANTRY_NAMED_SUSPECTS) atomic_store_explicit(&suspects->count, count + 1, memory_order_relaxed);
    pthread_mutex_unlock(&suspects->lock);
}

void gantry_suspects_clear(gantry_suspects *suspects) {
    pthread_mutex_lock(&suspects->lock);
    atomic_store_explicit(&suspects->count, 0, memory_order_relaxed);
    pthread_mutex_unlock(&suspects->lock);
}

void gantry_suspects_name(gantry_suspects *suspects) {
    const gantry_error *error = gantry_last_error();
    if (strcmp(error->reason, "kernel_fault") != 0) return;
    char list[(GANTRY_NAMED_SUSPECTS + 1) * (GANTRY_SUSPECT_BYTES + sizeof ", kernel ''")], *end = list;
    pthread_mutex_lock(&suspects->lock);
    for (uint32_t i = 0, count = atomic_load(&suspects->count); i < count; i++) {
        if (i == GANTRY_NAMED_SUSPECTS)
            end = stpcpy(end, " and others");
        else
            end += snprintf(end, (size_t)(list + sizeof list - end),
                            atomic_load(&suspects->ids[i]) == GANTRY_SUSPECT_GRAPH ? "%s%s" : "%skernel '%s'",
                            i ? ", " : "", suspects->names[i]);
    }
    pthread_mutex_unlock(&suspects->lock);
    if (end == list) return;
    gantry_error_record(GANTRY_REASON_KERNEL_FAULT, error->vendor_code,
                        "%s. Since its last wait, this queue has run %s", error->message, list);
}
