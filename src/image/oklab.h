// Björn Ottosson's Oklab, where distance is close to the difference that the eye sees.
#pragma once

#include "base/color.h"
#include "base/vec.h"

// From linear light to the responses of the eye's three kinds of cone.
static inline Vec oklab_cones(Rgb color) {
    return (Vec){0.41222147F * color.r + 0.53633254F * color.g + 0.05144599F * color.b,
                 0.21190350F * color.r + 0.68069955F * color.g + 0.10739696F * color.b,
                 0.08830246F * color.r + 0.28171884F * color.g + 0.62997870F * color.b};
}

// From the cube roots of those to lightness (x), green-red (y) and blue-yellow (z).
static inline Vec oklab_axes(Vec roots) {
    return (Vec){vec_dot(roots, (Vec){0.21045426F, 0.79361779F, -0.00407205F}),
                 vec_dot(roots, (Vec){1.97799850F, -2.42859221F, 0.45059371F}),
                 vec_dot(roots, (Vec){0.02590404F, 0.78277177F, -0.80867577F})};
}

// Without the cube roots: differences are in proportion to Oklab's near grey, yet it stays linear
// in light, which is how dots mix.
static inline Vec oklab_near_grey(Rgb color) {
    return oklab_axes(oklab_cones(color));
}

static inline Vec oklab_from_srgb(Srgb color) {
    const Vec cones = oklab_cones(color_from_srgb(color));
    return oklab_axes((Vec){cbrtf(cones.x), cbrtf(cones.y), cbrtf(cones.z)});
}
