#include "image/dots.h"

#include "base/array.h"

#include <stdlib.h>

bool dots_resize(Dots *dots, int width, int height, Error *error) {
    const size_t stride = ((size_t)width + 15) / 16 * 16, needed = stride * (size_t)height;
    if (needed > dots->capacity && !array_grow(&dots->slots, &dots->capacity, needed, 1))
        return error_out_of_memory(error);
    dots->width = width;
    dots->height = height;
    dots->stride = stride;
    return true;
}

void dots_free(Dots *dots) {
    free(dots->slots);
    *dots = (Dots){0};
}
