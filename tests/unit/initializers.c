/* The types that GANTRY_ARG gives. */
#include "support/test.h"

#define EXPECT_TYPE(value, expected) EXPECT_EQUAL(((gantry_arg)GANTRY_ARG(value)).type, GANTRY_TYPE_##expected)

TEST(any_pointer_or_array_is_a_pointer) {
    float array[2] = {0};
    const struct opaque *handle = NULL;
    EXPECT_TYPE(array, POINTER);
    EXPECT_TYPE(array + 1, POINTER);
    EXPECT_TYPE(handle, POINTER);
    EXPECT_TYPE(NULL, POINTER);
}

TEST(a_value_as_wide_as_a_pointer_is_not) {
    struct holder {
        void *pointer;
    } holder = {NULL};
    EXPECT_TYPE(holder, UNKNOWN);
    EXPECT_TYPE((uintptr_t)&holder, UNSIGNED);
    EXPECT_TYPE(1.0, FLOAT);
}
