#include <inttypes.h>
#include <string.h>

#include "cli/support/spawn.h"

TEST(every_entry_is_usable_or_explained) {
    uint32_t count;
    EXPECT_OK(gantry_device_count_entries(&count));
    EXPECT(count >= 4);
    for (uint32_t i = 0; i < count; i++) {
        gantry_device_entry entry = GANTRY_INIT(gantry_device_entry);
        EXPECT_OK(gantry_device_get_entry(i, &entry));
        const char *output = EXPECT_PRINTS("devices --json", "{\"devices\": [{", "], \"unavailable\": [");
        const char *place = strstr(output, formatted("{\"name\": \"%s\"", entry.name));
        EXPECT(place);
        EXPECT_EQUAL(place < strstr(output, "\"unavailable\""), entry.available);
        if (!entry.available)
            EXPECT_PRINTS("devices", formatted("%s  unavailable: %s\n", entry.name, entry.description));
    }
}

TEST(a_profile_shows_its_gpu_limits) {
    gantry_device *device;
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    EXPECT_OK(gantry_device_open("cpu:h100", &device));
    EXPECT_OK(gantry_device_max_groups(device, 3, &limit));
    gantry_device_release(device);

    const char *h100 = strstr(EXPECT_RUNS("devices --json"), "{\"name\": \"cpu:h100\"");
    EXPECT(h100);
    EXPECT_EQUAL(number_after(h100, "\"compute_units\""), 132);
    EXPECT_CONTAINS(h100, formatted("\"max_groups\": {\"1\": [2147483647], \"2\": [2147483647, 65535], \"3\": "
                                    "[2147483647, 65535, 65535]}, \"max_total_groups\": %" PRIu64 "}",
                                    limit.total));
    EXPECT_PRINTS("devices", "cpu:h100  ", "132, with sub-groups of 32", "2147483647 x 65535 x 65535");
}
