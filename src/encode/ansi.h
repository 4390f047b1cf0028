// Cells as text with colour codes, in about as few bytes as they allow.
#pragma once

#include "base/buffer.h"
#include "encode/format.h"
#include "image/cells.h"
#include "image/palette.h"

typedef struct {
    const Palette *palette;
    // Never COLOR_AUTO. COLOR_8 goes with palette_for_ansi, and COLOR_NONE with palette_monochrome.
    ColorMode color;
    // For CELLS_FULL and CELLS_ASCII: never stand a block glyph in for a coloured space.
    bool only_ascii;
} AnsiStyle;

// What `--color auto` means: the shortest codes that show the palette's true colours, or `best`
// if the terminal can do no better. Files and pipes can do COLOR_24BIT.
ColorMode ansi_color_mode(const Palette *palette, ColorMode best);

// Appends whole lines: only colour codes, glyphs, and a reset before each newline.
void ansi_encode(const Cells *cells, const AnsiStyle *style, Buffer *out);

// Appends what turns `shown` into `cells` on a screen, or nothing if they are the same, and then
// copies `cells` to `shown`. If their sizes differ, every cell is drawn: so `shown` starts zeroed,
// and setting its `rows` to 0 forces a full draw, as a change of style needs.
// The cursor starts and ends on the picture's first cell, at the left margin, with the colours
// reset. It moves only by relative steps, and nothing scrolls.
void ansi_update(Cells *shown, const Cells *cells, const AnsiStyle *style, Buffer *out);
