// Seeded pictures for the encoders, and what they should look like.
#pragma once

#include "encode/encoder.h"

// The first `count` of eight colours that lie on no grid.
Palette art_odd_palette(int count);

// Runs of random length. Glyphs come from the `glyph_count` of `glyphs`.
Cells art_random_cells(int columns, int rows, int colors, bool with_clear, const Glyph *glyphs,
                       int glyph_count, uint64_t *seed);
Dots art_random_dots(int width, int height, int colors, bool with_clear, uint64_t *seed);

// Encodes `encoding.frames` frames into a file of the scratch folder.
void art_save(const char *name, Encoding encoding, const Art *frames);

// Fails the test unless the pixels (red, green, blue, alpha) are the dots, within `tolerance`.
// Returns the pixels that follow.
const char *art_require_pixels(const char *pixels, const Dots *dots, const Palette *palette,
                               int scale, int tolerance);
