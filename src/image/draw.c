#include "image/draw.h"

#include "base/vec.h"
#include "image/palette.h"

int draw_cell_width(float aspect) {
    return int_max(2, (int)lrintf(aspect * GLYPH_HEIGHT));
}

static void draw_cell(Cell cell, int left, int top, int width, Dots *dots) {
    for (int y = 0; y < GLYPH_HEIGHT; y++) {
        const uint32_t ink = glyph_row(cell.glyph, y);
        uint8_t *slots = dots_row(dots, top + y) + left;
        for (int x = 0; x < width; x++) {
            // Shades are screens, which keep their pitch. Other glyphs stretch with the cell.
            const int column = glyph_is_shade(cell.glyph) ? (left + x) % GLYPH_WIDTH
                                                          : (2 * x + 1) * GLYPH_WIDTH / (2 * width);
            slots[x] = ink >> column & 1 ? cell.ink : cell.paper;
        }
    }
}

bool draw_cells(const Cells *cells, float aspect, Dots *dots, Error *error) {
    const int width = draw_cell_width(aspect);
    if (!dots_resize(dots, cells->columns * width, cells->rows * GLYPH_HEIGHT, error)) return false;
    dots->has_clear = false;
    for (int row = 0; row < cells->rows; row++)
        for (int column = 0; column < cells->columns; column++) {
            const Cell cell = cells_row(cells, row)[column];
            dots->has_clear |= cell.paper == SLOT_CLEAR;
            draw_cell(cell, column * width, row * GLYPH_HEIGHT, width, dots);
        }
    return true;
}
