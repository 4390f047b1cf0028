// Dots as an indexed PNG.
#pragma once

#include "base/buffer.h"
#include "image/dots.h"
#include "image/palette.h"

// Appends a whole file, each dot as `scale` x `scale` pixels. A failure sets `out->failed`.
void png_encode(const Dots *dots, const Palette *palette, int scale, Buffer *out);
