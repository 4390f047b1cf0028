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
    GLYPH_LEFT_HALF = 0x55,
    GLYPH_RIGHT_HALF = 0xaa,
    GLYPH_FULL = 0xff,
    GLYPH_BRAILLE = 0x100, // plus bits as for the mosaics
    GLYPH_SEXTANT = 0x200, // likewise, on a grid of 2x3
    GLYPH_FULL_SEXTANT = 0x23f,
    GLYPH_SHADE = 0x240,         // plus 1 to 3 quarters of ink
    GLYPH_LOWER_EIGHTHS = 0x248, // plus 1 to 7
    GLYPH_LEFT_EIGHTHS = 0x250,  // plus 1 to 7
    GLYPH_ASCII = 0x280,         // plus the character
    GLYPH_LIMIT = 0x300,         // every glyph is below this
    GLYPH_WIDTH = 12,            // the grid of glyph_row and glyph_is_inked
    GLYPH_HEIGHT = 24
};

// The Unicode code point.
uint32_t glyph_code(Glyph glyph);

// The glyph that looks the same with ink and paper swapped, in any font that has the first.
bool glyph_inverse(Glyph glyph, Glyph *inverse);

// The ink of one row of the glyph: bit x is column x.
uint32_t glyph_row(Glyph glyph, int y);

static inline bool glyph_is_inked(Glyph glyph, int x, int y) {
    return glyph_row(glyph, y) >> x & 1;
}

static inline bool glyph_is_shade(Glyph glyph) {
    return glyph > GLYPH_SHADE && glyph < GLYPH_SHADE + 4;
}
