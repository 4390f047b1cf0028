#include "base/color.h"

#include "base/vec.h"

// The transfer function of IEC 61966-2-1.

float color_decode(uint8_t srgb) {
    const double value = srgb / 255.0;
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

uint8_t color_encode(float linear) {
    const float value = float_clamp(linear, 0, 1);
    const float srgb =
        value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(255 * srgb);
}
