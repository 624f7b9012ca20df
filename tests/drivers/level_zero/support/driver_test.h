/* Tests on the test driver. */
#ifndef TESTS_DRIVERS_LEVEL_ZERO_SUPPORT_DRIVER_TEST_H
#define TESTS_DRIVERS_LEVEL_ZERO_SUPPORT_DRIVER_TEST_H

#include <string.h>

#include "../driver/test_driver.h"
#include "fixture.h"

/* Runs on a fresh driver from before in-order lists, then on one that has them. Each must pass its audit. */
#define DRIVER_TEST(name)                                        \
    static void body_##name(void);                               \
    TEST(name) {                                                 \
        for (uint32_t minor = 3; minor <= 7; minor += 4) {       \
            test_driver_reset();                                 \
            test_driver.api_version = ZE_MAKE_VERSION(1, minor); \
            body_##name();                                       \
            fixture_close();                                     \
            EXPECT_TEXT(test_driver_audit(), "");                \
        }                                                        \
    }                                                            \
    static void body_##name(void)

static inline unsigned count_calls(const char *name) {
    unsigned count = 0;
    EXPECT(test_driver.call_count < TEST_MAX_CALLS);
    for (unsigned i = 0; i < test_driver.call_count; i++) count += strcmp(test_driver.calls[i], name) == 0;
    return count;
}

/* The next call of that name fails. */
static inline void inject(const char *name, ze_result_t result) {
    test_driver.injected = (__typeof__(test_driver.injected)){name, 0, result};
}

#endif
