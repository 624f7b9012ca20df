/* Linked with the runner, this makes a sanitized device lack pinned memory, as one with only coarse-grained SVM does.
 */
#include "check/check.h"

__typeof__(gantry_check_insert) __real_gantry_check_insert, __wrap_gantry_check_insert;

gantry_status __wrap_gantry_check_insert(gantry_check check, gantry_device_facts *facts, const gantry_backend **backend,
                                         void **device) {
    facts->lacks_pinned_memory = true;
    return __real_gantry_check_insert(check, facts, backend, device);
}
