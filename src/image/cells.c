#include "image/cells.h"

#include "base/array.h"

#include <stdlib.h>

bool cells_resize(Cells *cells, int columns, int rows, Error *error) {
    const size_t needed = (size_t)columns * (size_t)rows;
    if (needed > cells->capacity &&
        !array_grow(&cells->cells, &cells->capacity, needed, sizeof(Cell)))
        return error_out_of_memory(error);
    cells->columns = columns;
    cells->rows = rows;
    return true;
}

void cells_free(Cells *cells) {
    free(cells->cells);
    *cells = (Cells){0};
}
