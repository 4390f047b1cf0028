// Help for models that would not show against black: those too dark, and those too thin.
#pragma once

#include "scene/build.h"

// The least brightness that leaves a few dots lit, so that a black part keeps its shape.
#define VISIBLE_DARKEST 0.04F

// The largest channel: a pure blue lights as many dots as white does.
static inline float visible_brightness(Rgb color) {
    return float_max(color.r, float_max(color.g, color.b));
}

// The builder's scene must be about 1 across, and its pictures must have bytes.
bool visible_make(Builder *builder, Warnings *warnings);
