// Everything that decides what a picture looks like.
#pragma once

#include "dither/dither.h"
#include "encode/format.h"
#include "sample/sample.h"
#include "scene/staging.h"

typedef enum {
    PRODUCT_CELLS,
    PRODUCT_DOTS,
    PRODUCT_DRAWN_CELLS, // cells, then drawn as dots as a terminal would draw them
    PRODUCT_FILM         // not dithered
} Product;

typedef struct {
    const char *input;   // as the user named it
    const char *palette; // likewise; NULL is the default
    Format format;
    Product product;
    int width, height; // in cells, or in dots for PRODUCT_DOTS and PRODUCT_FILM
    float cell_aspect; // a cell's width over its height
    int scale;
    bool transparent;
    ColorMode color;
    DitherSettings dither; // its seed serves the tracer too
    Overrides overrides;
    bool has_shade; // otherwise the scene's own
    Shade shade;
    Sampler sampler;
    int samples; // 0 is the default for the product and the shading
    int bounces, block;
    bool shadows;
} Settings;

Settings settings_default(void);
