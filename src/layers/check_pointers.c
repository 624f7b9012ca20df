/* What can be seen of a launch, copy or fill before it starts. */
#include <inttypes.h>
#include <string.h>

#include "layers/check_objects.h"

gantry_checked_allocation *gantry_check_find_locked(const gantry_checked_device *device, const void *pointer) {
    return (gantry_checked_allocation *)gantry_address_map_find(&device->allocations, pointer);
}

/* Of memory that this handle didn't allocate. */
static gantry_pointer_facts describe_foreign_locked(const gantry_checked_device *device, const char *pointer) {
    for (const gantry_checked_device *other = gantry_checked_devices; other; other = other->next) {
        const gantry_checked_allocation *found = other == device ? NULL : gantry_check_find_locked(other, pointer);
        if (found && !found->freed && strcmp(other->facts->name, device->facts->name) == 0)
            return (gantry_pointer_facts){true, (uintptr_t)gantry_check_start_of(found), found->bytes};
    }
    const gantry_layer *layer = &device->layer;
    if (!layer->below->pointer_describe) return (gantry_pointer_facts){.reachable = !device->facts->profile};
    gantry_pointer_facts facts = layer->below->pointer_describe(layer->inner, pointer);
    /* It may mark the end of an array. */
    return facts.reachable ? facts : layer->below->pointer_describe(layer->inner, pointer - 1);
}

static void add_reach(gantry_checked_work *work, gantry_reach reach) {
    size_t count;
    const gantry_reach *reaches = gantry_check_reaches(work, &count);
    for (size_t i = 0; i < count; i++)
        if (reaches[i].start == reach.start) return;
    gantry_buffer_append(&work->reaches, &reach, sizeof reach);
}

/* A word that isn't known to be a pointer may be any number, or left unset, so it is held to less. */
static gantry_status follow_word(gantry_checked_device *device, char *word, uint32_t argument, bool is_pointer,
                                 gantry_checked_work *work) {
    enum { FIRST_ADDRESS = 1 << 16, ADDRESS_BITS = 57 };
    gantry_checked_allocation *found = gantry_check_find_locked(device, word);
    if (found && found->freed && (is_pointer || word == gantry_check_start_of(found)))
        return GANTRY_FAIL(USE_AFTER_FREE,
                           "kernel '%s': argument %" PRIu32 " %s %p, in %" PRIu64 " bytes that were freed",
                           work->kernel, argument, is_pointer ? "is" : "holds", (void *)word, found->bytes);
    if (found) {
        if (found->freed) return GANTRY_OK;
        found->inspected = device->launches + 1;
        add_reach(work, (gantry_reach){gantry_check_start_of(found), found->bytes, argument, !is_pointer, false});
        return GANTRY_OK;
    }
    bool may_be_address = (uintptr_t)word >= FIRST_ADDRESS && (uintptr_t)word >> ADDRESS_BITS == 0;
    if (!word || (!is_pointer && (device->check != GANTRY_CHECK_FULL || !may_be_address))) return GANTRY_OK;

    gantry_pointer_facts facts = describe_foreign_locked(device, word);
    if (is_pointer && !facts.reachable)
        return GANTRY_FAIL(UNREACHABLE_POINTER,
                           "kernel '%s': argument %" PRIu32 " is %p, which %s can't reach: it is plain host memory, or "
                           "none. Use gantry_memory_allocate",
                           work->kernel, argument, (void *)word, device->facts->name);
    if (facts.bytes) add_reach(work, (gantry_reach){(char *)facts.start, facts.bytes, argument, !is_pointer, true});
    work->unbounded |= facts.reachable && !facts.bytes;
    return GANTRY_OK;
}

gantry_status gantry_check_arguments_locked(gantry_checked_device *device, const gantry_kernel_facts *facts,
                                            const gantry_arg *args, gantry_checked_work *work) {
    for (uint32_t i = 0; i < facts->parameter_count; i++) {
        const gantry_arg *arg = &args[i];
        gantry_type type = facts->parameters[i].type;
        if (!arg->value || type == GANTRY_TYPE_FLOAT) continue;
        bool is_pointer = type == GANTRY_TYPE_POINTER || arg->type == GANTRY_TYPE_POINTER;
        for (size_t at = 0; at + sizeof(char *) <= arg->size; at += sizeof(char *)) {
            char *word;
            memcpy(&word, (const char *)arg->value + at, sizeof word);
            GANTRY_TRY(follow_word(device, word, i, is_pointer, work));
        }
    }
    GANTRY_TRY(gantry_buffer_check(&work->reaches));
    device->launches++;
    return GANTRY_OK;
}

static gantry_status check_transfer_locked(gantry_checked_device *device, const char *side, const void *pointer,
                                           uint64_t bytes, bool writes, bool takes_host_memory) {
    const gantry_checked_allocation *found = gantry_check_find_locked(device, pointer);
    if (!found) {
        if (takes_host_memory || describe_foreign_locked(device, pointer).reachable) return GANTRY_OK;
        return GANTRY_FAIL(UNREACHABLE_POINTER, "%s is %p, which %s can't reach: it is plain host memory, or none",
                           side, pointer, device->facts->name);
    }
    if (found->freed)
        return GANTRY_FAIL(USE_AFTER_FREE, "%s is %p, in %" PRIu64 " bytes that were freed", side, pointer,
                           found->bytes);
    int64_t offset = (const char *)pointer - gantry_check_start_of(found);
    if ((uint64_t)offset <= found->bytes && bytes <= found->bytes - (uint64_t)offset) return GANTRY_OK;
    return gantry_check_refuse_overrun(side, writes, bytes, offset, found->bytes);
}

gantry_status gantry_check_transfer(gantry_checked_device *device, const char *side, const void *pointer,
                                    uint64_t bytes, bool writes, bool takes_host_memory) {
    pthread_mutex_lock(&gantry_check_lock);
    gantry_status status = check_transfer_locked(device, side, pointer, bytes, writes, takes_host_memory);
    pthread_mutex_unlock(&gantry_check_lock);
    return status;
}
