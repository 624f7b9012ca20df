/* Questions about a kernel. The driver answers them for the group size and the local arguments that the kernel has at
 * that moment: with none set, it counts 160 groups where 20 fit. */
#include "backend/level_zero/objects.h"
#include "base/numbers.h"

/* The largest alignment of any type, so that the driver adds no padding after such a share. */
enum { SHARE_BYTES = 128 };

static bool is_local(const gantry_level_zero_function *function, uint32_t place) {
    const gantry_kernel_facts *facts = function->facts;
    if (facts->kind != GANTRY_KERNEL_NATIVE) return place && place == function->places.scratch;
    return gantry_parameter_is_local(facts, place);
}

/* Only their sum matters, so each but the last gets a small share. Intel's driver aborts the process when it is asked
 * about more local memory than a group may have. */
static ze_result_t set_locals(const gantry_level_zero_function *function, ze_kernel_handle_t kernel, uint64_t bytes,
                              bool *fits) {
    uint32_t count = function->places.first_user + gantry_kernel_facts_all_parameters(function->facts), left = 0;
    for (uint32_t place = 0; place < count; place++) left += is_local(function, place);
    bytes = left ? gantry_max(bytes, (uint64_t)(left - 1) * SHARE_BYTES + 1) : 0;
    *fits = gantry_saturating_add(bytes, function->facts->static_local_bytes) <=
            function->module->device->properties.facts.limits.max_local_bytes;
    for (uint32_t place = 0; *fits && place < count; place++) {
        if (!is_local(function, place)) continue;
        uint64_t share = --left ? SHARE_BYTES : bytes;
        GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetArgumentValue, kernel, place, share, NULL));
        bytes -= share;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t count_resident(const gantry_level_zero_function *function, const gantry_probe *probe,
                                  uint32_t *groups) {
    const uint32_t *size = probe->group_size;
    ze_kernel_handle_t kernel = function->entries[probe->entry];
    bool fits;
    *groups = 0;
    GANTRY_ZE_TRY(set_locals(function, kernel, probe->scratch_bytes, &fits));
    GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetGroupSize, kernel, size[0], size[1], size[2]));
    return fits ? GANTRY_ZE(zeKernelSuggestMaxCooperativeGroupCount, kernel, groups) : ZE_RESULT_SUCCESS;
}

gantry_status gantry_level_zero_function_probe(void *function, void *queue, const gantry_probe *probe,
                                               gantry_probe_answer *answer) {
    (void)queue;
    gantry_level_zero_function *self = function;
    if (!self->module->device->properties.facts.limits.cooperative) return GANTRY_OK;
    pthread_mutex_lock(&self->lock);
    ze_result_t result = count_resident(self, probe, &answer->groups);
    pthread_mutex_unlock(&self->lock);
    return gantry_level_zero_check(result, "find how many groups fit");
}

/* The driver takes 32-bit ranges, and ignores a size that the kernel requires. */
gantry_status gantry_level_zero_function_suggest(void *function, uint32_t dimensions, const uint64_t range[3],
                                                 uint32_t group_size[3]) {
    gantry_level_zero_function *self = function;
    uint32_t size[3] = {1, 1, 1};
    for (uint32_t d = 0; d < dimensions; d++) {
        if (range[d] > UINT32_MAX || self->facts->required_group_size[d]) return GANTRY_OK;
        size[d] = (uint32_t)range[d];
    }
    ze_kernel_handle_t kernel = self->entries[GANTRY_ENTRY_DIRECT];
    bool fits;
    pthread_mutex_lock(&self->lock);
    ze_result_t result = set_locals(self, kernel, 0, &fits);
    if (!result && fits)
        result = GANTRY_ZE(zeKernelSuggestGroupSize, kernel, size[0], size[1], size[2], &group_size[0], &group_size[1],
                           &group_size[2]);
    pthread_mutex_unlock(&self->lock);
    return gantry_level_zero_check(result, "ask for a group size");
}
