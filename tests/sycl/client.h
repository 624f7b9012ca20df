/* A client of Unified Runtime, with the one device that GANTRY_DEVICE names. */
#ifndef TESTS_SYCL_CLIENT_H
#define TESTS_SYCL_CLIENT_H

#include <stdbool.h> /* which the next needs */
#include <ur_api.h>

#include "support/test.h"

#define EXPECT_SUCCESS(call) EXPECT_EQUAL(call, UR_RESULT_SUCCESS)

extern struct client {
    ur_adapter_handle_t adapter;
    ur_device_handle_t device;
    ur_context_handle_t context;
    ur_queue_handle_t queue;
    ur_kernel_handle_t kernel;
    char log[1024]; /* the adapter's last message */
} client;

void client_open(const void *image, size_t size, const char *kernel);
void client_close(void);

#endif
