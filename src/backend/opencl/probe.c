/* Questions for the driver about a kernel: how many groups are resident, and which group size it would choose. Both
 * calls want a queue, and every argument set. */

#include "backend/opencl/objects.h"
#include "base/numbers.h"

enum { MAX_LOCAL_ALIGNMENT = 128 };

static cl_int find_query_queue(gantry_opencl_device *device, cl_command_queue *queue) {
    cl_int result = CL_SUCCESS;
    pthread_mutex_lock(&device->lock);
    if (!device->query_queue)
        device->query_queue = gantry_cl.clCreateCommandQueue(device->context, device->entry->handle, 0, &result);
    *queue = device->query_queue;
    pthread_mutex_unlock(&device->lock);
    return result;
}

/* The last local argument gets what is left of `local_bytes` when each of the others has a byte and its padding. */
static cl_int set_stand_ins(const gantry_opencl_function *function, gantry_opencl_kernel *kernel,
                            uint64_t local_bytes) {
    const gantry_kernel_facts *facts = function->facts;
    const gantry_opencl_c_places *places = &function->places;
    kernel->remembers = false;
    cl_int result = CL_SUCCESS;
    if (places->first_user)
        result = gantry_cl.clSetKernelArg(kernel->handle, 0, sizeof kernel->header, &kernel->header);
    if (!result && places->storage)
        result = gantry_opencl_set_pointer(function->device, kernel->handle, places->storage, NULL);
    if (!result && places->grid_state)
        result = gantry_opencl_set_pointer(function->device, kernel->handle, places->grid_state, NULL);

    uint32_t locals = places->scratch != 0, last_local = places->scratch;
    for (uint32_t i = 0; !result && i < gantry_kernel_facts_all_parameters(facts); i++) {
        cl_uint place = places->first_user + i;
        if (gantry_parameter_is_local(facts, i)) {
            locals++;
            result = gantry_cl.clSetKernelArg(kernel->handle, last_local = place, 1, NULL);
        } else if (facts->parameters[i].type == GANTRY_TYPE_POINTER) {
            result = gantry_opencl_set_pointer(function->device, kernel->handle, place, NULL);
        } else {
            result = gantry_cl.clSetKernelArg(kernel->handle, place, facts->parameters[i].size,
                                              kernel->values + facts->parameters[i].offset);
        }
    }
    if (result || !locals) return result;
    uint64_t others = (uint64_t)(locals - 1) * MAX_LOCAL_ALIGNMENT;
    return gantry_cl.clSetKernelArg(kernel->handle, last_local, local_bytes > others ? local_bytes - others : 1, NULL);
}

static cl_int count_resident(gantry_opencl_function *function, gantry_opencl_kernel *kernel, const gantry_probe *probe,
                             size_t *groups) {
    const size_t offset[3] = {0}, group_size[3] = {probe->group_size[0], probe->group_size[1], probe->group_size[2]};
    cl_command_queue queue;
    cl_int result = find_query_queue(function->device, &queue);
    if (!result) result = set_stand_ins(function, kernel, probe->scratch_bytes);
    if (result) return result;
    return function->device->entry->extensions.clGetKernelMaxConcurrentWorkGroupCountINTEL(queue, kernel->handle, 3,
                                                                                           offset, group_size, groups);
}

gantry_status gantry_opencl_function_probe(void *function, void *queue, const gantry_probe *probe,
                                           gantry_probe_answer *answer) {
    (void)queue;
    gantry_opencl_function *self = function;
    const gantry_opencl_entry *entry = self->device->entry;
    if (entry->family != GANTRY_OPENCL_INTEL_GPU || !entry->facts.limits.cooperative) return GANTRY_OK;

    size_t groups = 0;
    pthread_mutex_lock(&self->lock);
    cl_int result = count_resident(self, &self->entries[probe->entry], probe, &groups);
    pthread_mutex_unlock(&self->lock);
    answer->groups = gantry_saturate_32(groups);
    return gantry_opencl_check(result, "count resident groups");
}

/* A driver that fails has no suggestion, as for a kernel that takes an image, for which there is no stand-in. */
gantry_status gantry_opencl_function_suggest(void *function, uint32_t dimensions, const uint64_t range[3],
                                             uint32_t group_size[3]) {
    gantry_opencl_function *self = function;
    const gantry_opencl_extensions *extensions = &self->device->entry->extensions;
    cl_command_queue queue;
    if (!extensions->clGetKernelSuggestedLocalWorkSizeKHR || find_query_queue(self->device, &queue)) return GANTRY_OK;

    const size_t offset[3] = {0}, size[3] = {range[0], range[1], range[2]};
    size_t suggested[3] = {1, 1, 1};
    gantry_opencl_kernel *kernel = &self->entries[GANTRY_ENTRY_DIRECT];
    pthread_mutex_lock(&self->lock);
    cl_int result = set_stand_ins(self, kernel, 0);
    if (!result)
        result = extensions->clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel->handle, dimensions, offset, size,
                                                                  suggested);
    pthread_mutex_unlock(&self->lock);
    for (uint32_t d = 0; !result && d < 3; d++) group_size[d] = d < dimensions ? gantry_saturate_32(suggested[d]) : 1;
    return GANTRY_OK;
}
