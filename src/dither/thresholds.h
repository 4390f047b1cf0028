// The u that each dither gives a dot or a cell: a function of the seed and the position alone.
#pragma once

#include "dither/dither.h"
#include "dither/noise.h"
#include "sample/random.h"

enum { BAYER_SIDE = 16, BAYER_STRIDE = BAYER_SIDE + ISA_MOST_LANES };

// Laid out like the tiles of dither/noise.h.
typedef struct {
    uint16_t levels[BAYER_SIDE * BAYER_STRIDE];
} BayerTile;

typedef struct {
    const uint16_t *tile; // NULL for independent random numbers
    uint32_t side, stride;
    uint32_t key; // of the random numbers; its two low bytes shift the tile
} Thresholds;

// Each has thresholds unrelated to the other's.
typedef enum { LAYER_DOTS, LAYER_CELLS } Layer;

void thresholds_make_bayer(BayerTile *bayer);

// `are_tall` says that the things dithered are about twice as high as wide.
Thresholds thresholds_for(const DitherSettings *settings, const BayerTile *bayer, Layer layer,
                          bool are_tall);

// One u for each channel, in lanes that run to the right from (x, y).
INLINE void thresholds_at(const Thresholds *thresholds, int x, int y, Floats u[3]) {
    const uint32_t key = thresholds->key;
    if (thresholds->tile) {
        const uint32_t row = ((uint32_t)y + (key >> 8)) & (thresholds->side - 1);
        const uint32_t column = ((uint32_t)x + key) & (thresholds->side - 1);
        const Ints levels = load_shorts(thresholds->tile + row * thresholds->stride + column);
        u[0] = u[1] = u[2] = (to_floats(levels) + 0.5F) * 0x1p-16F;
        return;
    }
    const Uints row_key = random_key(key + (Uints){0}, (uint32_t)y + (Uints){0});
    const Uints first = 3 * (Uints)(x + lane_numbers());
#pragma GCC unroll 3
    for (uint32_t channel = 0; channel < 3; channel++)
        u[channel] = random_unit(random_key(row_key, first + channel));
}
