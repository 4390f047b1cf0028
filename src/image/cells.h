// A dithered picture as terminal cells: a glyph and two palette slots each, rows from the top.
#pragma once

#include "base/error.h"
#include "image/glyph.h"

#include <stddef.h>

// A cell of one colour is GLYPH_SPACE with `ink` equal to `paper`. Otherwise they differ, and only
// `paper` may be SLOT_CLEAR.
typedef struct {
    Glyph glyph;
    uint8_t ink, paper;
} Cell;

// Starts zeroed.
typedef struct {
    int columns, rows;
    Cell *cells; // without padding
    size_t capacity;
} Cells;

// Keeps the memory if it is large enough. The cells are then unspecified.
bool cells_resize(Cells *cells, int columns, int rows, Error *error);
void cells_free(Cells *cells);

static inline Cell *cells_row(const Cells *cells, int row) {
    return cells->cells + (size_t)row * (size_t)cells->columns;
}
