/* Lets Python set up and read the CUDA test driver. */
#include "drivers/cuda/driver/state.h"

void spy_set_devices(int count);
void spy_forget(void);
const char *spy_call(unsigned index);
const void *spy_launch(unsigned index, void **stream); /* gives its arguments */
const char *spy_misuse(void);
void *spy_create_stream(CUdevice device);
/* As if the stream had been destroyed, and one of a green context had been given its address. */
void spy_replace_stream(void *stream, unsigned units);

void spy_set_devices(int count) {
    test_driver.device_count = count;
}

void spy_forget(void) {
    test_driver.call_count = test_driver.launch_count = 0;
}

const char *spy_call(unsigned index) {
    return index < test_driver.call_count ? test_driver.calls[index] : NULL;
}

const void *spy_launch(unsigned index, void **stream) {
    if (index >= test_driver.launch_count) return NULL;
    *stream = test_driver.launches[index].stream;
    return test_driver.launches[index].arguments;
}

const char *spy_misuse(void) {
    return test_driver.misuse;
}

void *spy_create_stream(CUdevice device) {
    CUcontext context;
    CUstream stream = NULL;
    cuDevicePrimaryCtxRetain(&context, device);
    cuCtxPushCurrent_v2(context);
    cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    cuCtxPopCurrent_v2(&context);
    return stream;
}

void spy_replace_stream(void *stream, unsigned units) {
    ((driver_object *)stream)->parent = (driver_object *)test_driver_create_context(0, units);
}
