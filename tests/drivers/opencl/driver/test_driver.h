/* A test driver for OpenCL, behind the real loader. It runs no kernel, and is for one thread. It records calls, and
 * aborts on one that a real driver could crash on or get wrong. */
#ifndef TESTS_DRIVERS_OPENCL_TEST_DRIVER_H
#define TESTS_DRIVERS_OPENCL_TEST_DRIVER_H

#include <CL/cl_icd.h>
#include <stdbool.h>

typedef struct test_opencl_state {
    int live_objects;        /* contexts, queues, events, programs, kernels and allocations */
    int calls_until_failure; /* that many more calls succeed, and one fails; negative for none */
    cl_int finish_result;
    bool has_exited; /* any call now aborts */

    int values_set, pointers_set, lists_set, launches, usm_calls;
    size_t listed_pointers;         /* of the last launch */
    int indirect_kinds;             /* likewise */
    size_t global_size, group_size; /* likewise, in dimension 0 */
} test_opencl_state;

extern test_opencl_state test_opencl;
extern char test_opencl_source[1 << 20], test_opencl_options[256]; /* the last that it was given */

/* The rest is the driver's own. */

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    const char *name;
    cl_device_type type;
    cl_device_svm_capabilities svm;
    bool usm, narrow, mute, fences_device;
};

extern cl_icd_dispatch test_opencl_dispatch;
void test_opencl_add_object_calls(cl_icd_dispatch *dispatch);
void *test_opencl_find_usm_call(const char *name);
cl_int test_opencl_answer(const void *value, size_t size, size_t room, void *answer, size_t *answer_size);

#endif
