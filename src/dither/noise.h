// Tiles of blue noise, made at build time by generate/noise.c. Each holds every 16-bit number once,
// placed so that those below any level, and those above it, are spread evenly.
#pragma once

#include <stdint.h>

enum {
    NOISE_SIDE = 256,
    NOISE_STRIDE = NOISE_SIDE + 16 // each row repeats its start, so a vector never has to wrap
};

// For square dots, and for those twice as high as wide: quadrants and whole cells.
extern const uint16_t noise_square[NOISE_SIDE * NOISE_STRIDE],
    noise_tall[NOISE_SIDE * NOISE_STRIDE];
