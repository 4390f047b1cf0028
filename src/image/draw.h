// Cells to dots, as a terminal would draw them.
#pragma once

#include "image/cells.h"
#include "image/dots.h"

// A drawn cell is GLYPH_HEIGHT dots high and this many wide. `aspect` is its width over its height.
int draw_cell_width(float aspect);

// Gives `dots` its size.
bool draw_cells(const Cells *cells, float aspect, Dots *dots, Error *error);
