#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "adapter.h"

void *object_create(size_t size) {
    object *made = calloc(1, size);
    if (made) *made = (object){adapter_tables(), 1};
    return made;
}

ur_result_t object_retain(object *self) {
    atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    return UR_RESULT_SUCCESS;
}

bool object_release(object *self) {
    return atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) == 1;
}

ur_result_t answer_bytes(answer to, const void *value, size_t size) {
    if (to.value && to.room < size) return UR_RESULT_ERROR_INVALID_SIZE;
    if (to.value && size) memcpy(to.value, value, size);
    if (to.size) *to.size = size;
    return UR_RESULT_SUCCESS;
}

ur_result_t answer_text(answer to, const char *text) {
    return answer_bytes(to, text, strlen(text) + 1);
}

uint64_t host_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
