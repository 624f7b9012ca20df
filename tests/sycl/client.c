#include "client.h"

#include <stdio.h>

struct client client;

static void keep_message(ur_logger_level_t level, const char *message, void *data) {
    (void)level;
    snprintf(data, sizeof client.log, "%s", message);
}

static void find_device(void) {
    ur_platform_handle_t platform = NULL;
    EXPECT_SUCCESS(urLoaderInit(0, NULL));
    EXPECT_SUCCESS(urAdapterGet(1, &client.adapter, NULL));
    EXPECT_SUCCESS(urPlatformGet(client.adapter, 1, &platform, NULL));
    EXPECT(platform);
    EXPECT_SUCCESS(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 1, &client.device, NULL));
    EXPECT_SUCCESS(urAdapterSetLoggerCallback(client.adapter, keep_message, client.log, UR_LOGGER_LEVEL_WARN));
}

void client_open(const void *image, size_t size, const char *kernel) {
    if (!client.device) find_device();
    ur_program_handle_t program;
    EXPECT_SUCCESS(urContextCreate(1, &client.device, NULL, &client.context));
    EXPECT_SUCCESS(urQueueCreate(client.context, client.device, NULL, &client.queue));
    EXPECT_SUCCESS(urProgramCreateWithIL(client.context, image, size, NULL, &program));
    EXPECT_SUCCESS(urProgramBuild(client.context, program, ""));
    EXPECT_SUCCESS(urKernelCreate(program, kernel, &client.kernel));
    EXPECT_SUCCESS(urProgramRelease(program));
}

void client_close(void) {
    EXPECT_SUCCESS(urContextRelease(client.context));
    EXPECT_SUCCESS(urQueueRelease(client.queue));
    EXPECT_SUCCESS(urKernelRelease(client.kernel));
    client = (struct client){.adapter = client.adapter, .device = client.device};
}
