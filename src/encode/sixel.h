// Dots as a DEC sixel picture.
#pragma once

#include "base/buffer.h"
#include "image/dots.h"
#include "image/palette.h"

// Appends one control string that draws at the cursor, each dot as `scale` x `scale` pixels.
// Clear dots leave the screen as it is.
void sixel_encode(const Dots *dots, const Palette *palette, int scale, Buffer *out);
