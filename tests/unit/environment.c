#include "base/environment.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/test.h"

static bool is_set_to(const char *name, const char *value) {
    const char *found = getenv(name);
    return found && strcmp(found, value) == 0;
}

TEST(a_variable_that_is_set_stays) {
    EXPECT(setenv("GANTRY_TEST_SET", "theirs", true) == 0);
    EXPECT(gantry_environment_add("GANTRY_TEST_SET", "ours") == GANTRY_OK);
    EXPECT(is_set_to("GANTRY_TEST_SET", "theirs"));
}

/* After a setenv the list is on the heap, where the next one would resize it. */
TEST(a_readers_list_is_left_as_it_was) {
    EXPECT(setenv("GANTRY_TEST_BEFORE", "1", true) == 0);
    char **read = environ;
    size_t count = 0;
    while (read[count]) count++;
    EXPECT(gantry_environment_add("GANTRY_TEST_ADDED", "2") == GANTRY_OK);
    EXPECT(!read[count] && memcmp(read, environ, count * sizeof *read) == 0);
    EXPECT(setenv("GANTRY_TEST_AFTER", "3", true) == 0);
    EXPECT(is_set_to("GANTRY_TEST_BEFORE", "1"));
    EXPECT(is_set_to("GANTRY_TEST_ADDED", "2"));
    EXPECT(is_set_to("GANTRY_TEST_AFTER", "3"));
}
