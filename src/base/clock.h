// A steady clock.
#pragma once

#include <math.h>
#include <time.h>

#define CLOCK_NEVER HUGE_VAL

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
