/* Lets Python set up and read the CUDA test driver, without knowing the layout of its state. */
#include "drivers/cuda/driver/test_driver.h"

void spy_set_devices(int count);
void spy_forget(void);
const char *spy_call(unsigned index);
const void *spy_launch(unsigned index, void **stream); /* gives its arguments */
const char *spy_misuse(void);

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
