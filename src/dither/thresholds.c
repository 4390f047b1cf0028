#include "dither/thresholds.h"

// Bayer (1973): the lowest bits of the position decide the highest bits of the level.
static uint16_t bayer_level(unsigned x, unsigned y) {
    unsigned level = 0;
    for (unsigned bit = 1; bit < BAYER_SIDE; bit *= 2)
        level = 4 * level + ((x ^ y) & bit ? 2 : 0) + (y & bit ? 1 : 0);
    return (uint16_t)(level << 8 | 0x80);
}

void thresholds_make_bayer(BayerTile *bayer) {
    for (unsigned y = 0; y < BAYER_SIDE; y++)
        for (unsigned x = 0; x < BAYER_STRIDE; x++)
            bayer->levels[y * BAYER_STRIDE + x] = bayer_level(x, y);
}

Thresholds thresholds_for(const DitherSettings *settings, const BayerTile *bayer, Layer layer,
                          bool are_tall) {
    // The same seed serves the tracer, whose numbers these must not follow.
    const uint32_t key = random_key_one(random_key_one(settings->seed, INT32_MAX), layer);
    if (settings->kind == DITHER_N88) return (Thresholds){.key = key};
    // Merges by Bayer's matrix would fall in step with the dots, and always favour one colour.
    if (settings->kind == DITHER_BAYER && layer != LAYER_MERGES)
        return (Thresholds){bayer->levels, BAYER_SIDE, BAYER_STRIDE, 0};
    return (Thresholds){are_tall ? noise_tall : noise_square, NOISE_SIDE, NOISE_STRIDE, key};
}
