// cmocka, with the headers that it needs first.
#pragma once

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// Fails the test with a message. The abort never runs: it tells analysers that the test ends here.
#define require(condition, ...)    \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
            abort();               \
        }                          \
    } while (0)

#define assert_near(actual, expected, tolerance)                                \
    require(fabs((double)(actual) - (double)(expected)) <= (double)(tolerance), \
            "%s is %.9g, not %.9g", #actual, (double)(actual), (double)(expected))

#define assert_contains(text, part) \
    require(strstr(text, part), "\"%s\" is not in \"%s\"", part, text)

static inline int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

// A seeded number in [0, 1), from SplitMix64, so independent of the program's own hash.
static inline double test_random(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}
