// Error diffusion for cells: a search for the glyphs and colours that look most like the film once
// the eye has blurred them (direct binary search: Analoui and Allebach, 1992).
#pragma once

#include "base/buffer.h"
#include "dither/span.h"

// Improves on fitted cells of four or more dots, but for those with unpainted ones. `scratch` keeps
// its memory for the next call.
bool search_cells(const Pass *pass, Pool *pool, Buffer *scratch, Cells *cells, Error *error);
