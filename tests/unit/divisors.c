#include "base/divisors.h"

#include <stdbool.h>

#include "support/test.h"

static void expect_all(uint64_t number, uint32_t most) {
    static uint32_t divisors[8192];
    bool is_listed[8193] = {0};
    uint32_t count = gantry_divisors_list(number, most, divisors, 8192), expected = 0;
    for (uint32_t i = 0; i < count; i++) is_listed[divisors[i] <= most ? divisors[i] : 0] = true;
    for (uint32_t divisor = 1; divisor <= most; divisor++) {
        if (is_listed[divisor] != (number % divisor == 0)) FAIL("%u and %llu", divisor, (unsigned long long)number);
        expected += is_listed[divisor];
    }
    EXPECT_EQUAL(count, expected);
}

TEST(each_divisor_is_listed_once) {
    for (uint64_t number = 1; number < 3000; number++) {
        expect_all(number, 1024);
        expect_all(number, (uint32_t)(number % 50 + 1));
        expect_all(number * 1000003, 1024);
        expect_all(number * 1031 * 4093, 8192);
        expect_all(UINT32_MAX - 1500 + number, 1024);
        expect_all(UINT64_MAX - number, 1024);
    }
}

TEST(a_short_list_is_not_overrun) {
    uint32_t divisors[5] = {[4] = 77};
    EXPECT_EQUAL(gantry_divisors_list(720720, 1024, divisors, 4), 4);
    EXPECT_EQUAL(divisors[4], 77);
}
