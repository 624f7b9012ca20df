#ifdef ABI_OWN
#include "vendor/opencl/types.h"
#else
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#endif

#include "abi.h"

const abi_measure ABI_LAYOUT[] = {
    ABI_VALUE(CL_DEVICE_TYPE_ALL),
    ABI_TYPE(cl_int),
    ABI_TYPE(cl_uint),
    ABI_TYPE(cl_ulong),
    ABI_TYPE(cl_bitfield),
    ABI_TYPE(cl_platform_id),
    ABI_TYPE(cl_device_id),
    ABI_TYPE(cl_context),
    ABI_TYPE(cl_command_queue),
    ABI_TYPE(cl_event),
    ABI_TYPE(cl_program),
    ABI_TYPE(cl_kernel),
    {0},
};
