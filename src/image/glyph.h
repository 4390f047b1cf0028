// The characters that cells are drawn with, and the ink of each.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Glyphs 0 to 255 are the block mosaics on a grid of 2x4: bit 2 * row + column is inked. Halves
// and quadrants are among them. Sextants, braille, shades and the rest follow.
typedef uint16_t Glyph;

enum {
    GLYPH_SPACE = 0x00,
    GLYPH_UPPER_HALF = 0x0f,
    GLYPH_LOWER_HALF = 0xf0,
    GLYPH_FULL = 0xff,
    GLYPH_LIMIT = 1024, // every glyph is below this
    GLYPH_WIDTH = 12,   // the grid of glyph_is_inked
    GLYPH_HEIGHT = 24
};

// The Unicode code point.
uint32_t glyph_code(Glyph glyph);

// The glyph that looks the same with ink and paper swapped, in any font that has the first.
bool glyph_inverse(Glyph glyph, Glyph *inverse);

bool glyph_is_inked(Glyph glyph, int x, int y);
