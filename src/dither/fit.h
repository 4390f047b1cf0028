// Cells from thresholds. Each cell depends on its own dots of film alone.
#pragma once

#include "dither/span.h"

// Fills one row of cells.
void fit_row(Reader *reader, int row, Cells *cells);
