// A decoded picture file, upright: the input of a run, or a texture.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Rows run from the top, without padding. Exactly one of `bytes` and `light` is set.
typedef struct {
    int width, height;
    uint8_t *bytes; // sRGB red, green, blue, and straight alpha
    float *light;   // linear red, green, blue, unbounded
    bool has_alpha;
} Picture;

void picture_free(Picture *picture);
