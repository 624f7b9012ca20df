#include "base/divisors.h"

#include <stdbool.h>
#include <stddef.h>

#include "base/numbers.h"

/* clang-format off */
#define ODD_PRIMES(X) \
    X(3) X(5) X(7) X(11) X(13) X(17) X(19) X(23) X(29) X(31) X(37) X(41) X(43) X(47) X(53) X(59) X(61) X(67) X(71) \
    X(73) X(79) X(83) X(89) X(97) X(101) X(103) X(107) X(109) X(113) X(127) X(131) X(137) X(139) X(149) X(151) \
    X(157) X(163) X(167) X(173) X(179) X(181) X(191) X(193) X(197) X(199) X(211) X(223) X(227) X(229) X(233) X(239) \
    X(241) X(251) X(257) X(263) X(269) X(271) X(277) X(281) X(283) X(293) X(307) X(311) X(313) X(317) X(331) X(337) \
    X(347) X(349) X(353) X(359) X(367) X(373) X(379) X(383) X(389) X(397) X(401) X(409) X(419) X(421) X(431) X(433) \
    X(439) X(443) X(449) X(457) X(461) X(463) X(467) X(479) X(487) X(491) X(499) X(503) X(509) X(521) X(523) X(541) \
    X(547) X(557) X(563) X(569) X(571) X(577) X(587) X(593) X(599) X(601) X(607) X(613) X(617) X(619) X(631) X(641) \
    X(643) X(647) X(653) X(659) X(661) X(673) X(677) X(683) X(691) X(701) X(709) X(719) X(727) X(733) X(739) X(743) \
    X(751) X(757) X(761) X(769) X(773) X(787) X(797) X(809) X(811) X(821) X(823) X(827) X(829) X(839) X(853) X(857) \
    X(859) X(863) X(877) X(881) X(883) X(887) X(907) X(911) X(919) X(929) X(937) X(941) X(947) X(953) X(967) X(971) \
    X(977) X(983) X(991) X(997) X(1009) X(1013) X(1019) X(1021)
/* clang-format on */

/* A number of 32 bits is a multiple of a prime if its product with this fraction of 2^64 has next to no remainder. */
#define PRIME(prime) prime,
#define FRACTION(prime) UINT64_MAX / (prime) + 1,
static const uint16_t primes[] = {ODD_PRIMES(PRIME)};
static const uint64_t fractions[] = {ODD_PRIMES(FRACTION)};

typedef struct listing {
    uint64_t rest; /* of the number, without the primes so far */
    uint32_t most, count, room;
    uint32_t *divisors;
} listing;

static inline void take_prime(listing *list, uint64_t prime) {
    uint32_t former = list->count;
    for (uint64_t power = prime; list->rest % prime == 0; list->rest /= prime) {
        if (power > list->most) continue;
        for (uint32_t i = 0; i < former && list->count < list->room; i++) {
            list->divisors[list->count] = (uint32_t)(list->divisors[i] * power);
            list->count += list->divisors[i] * power <= list->most;
        }
        power *= prime;
    }
}

static bool is_past(const listing *list, uint64_t prime) {
    return prime > list->most || prime * prime > list->rest;
}

uint32_t gantry_divisors_list(uint64_t number, uint32_t most, uint32_t *divisors, uint32_t room) {
    enum { BATCH = 9 };
    _Static_assert(GANTRY_COUNT_OF(primes) % BATCH == 0, "the primes are tried in whole batches");
    listing list = {number, most, 1, room, divisors};
    divisors[0] = 1;
    for (uint64_t power = 2; number % power == 0 && power <= most && list.count < room; power *= 2)
        divisors[list.count++] = (uint32_t)power;
    list.rest >>= __builtin_ctzll(number);
    size_t next = 0;
    for (; next < GANTRY_COUNT_OF(primes) && !is_past(&list, primes[next]); next += BATCH) {
        bool is_large = list.rest > UINT32_MAX;
        uint32_t likely = 0;
#pragma GCC unroll 9
        for (size_t i = 0; i < BATCH; i++)
            likely |= (uint32_t)(is_large | (list.rest * fractions[next + i] < fractions[next + i])) << i;
        for (; likely; likely &= likely - 1) take_prime(&list, primes[next + (size_t)__builtin_ctz(likely)]);
    }
    if (next == GANTRY_COUNT_OF(primes))
        for (uint64_t odd = primes[next - 1] + 2; !is_past(&list, odd); odd += 2) take_prime(&list, odd);
    if (list.rest > 1 && list.rest <= most) take_prime(&list, list.rest);
    return list.count;
}
