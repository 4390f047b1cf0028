// A picture as rows of pixels: dots or a film, each dot drawn as `scale` x `scale` pixels.
#pragma once

#include "encode/encoder.h"

enum { RASTER_LIGHT_STEPS = 8192 };

// Repeats each of a row's first `count` items `scale` times, in place.
void raster_widen(void *row, int count, size_t item_size, int scale);

// One row of dots as pixels, with `clear_slot` for SLOT_CLEAR.
void raster_slots(const Dots *dots, int y, int scale, uint8_t clear_slot, uint8_t *row);

// Gives sRGB pixels.
typedef struct {
    const Art *art;
    int scale;
    int width, height; // in pixels
    int channels;      // 3, or 4 with alpha
    uint8_t colors[SLOT_CLEAR + 1][4];
    uint8_t levels[RASTER_LIGHT_STEPS + 2]; // for a film: the sRGB level at each step of light
    uint8_t *row;
    int dots_row; // the one in `row`
} Raster;

// Without alpha, an unpainted dot takes the palette's darkest colour, or black in a film.
bool raster_start(Raster *raster, const Art *art, int scale, bool with_alpha, Error *error);
void raster_free(Raster *raster);

// Lasts until the next call.
const uint8_t *raster_row(Raster *raster, int y);
