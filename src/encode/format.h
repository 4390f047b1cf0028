// The output formats.
#pragma once

#include "base/names.h"

#include <stdbool.h>

typedef enum {
    FORMAT_ANSI,
    FORMAT_CP437,
    FORMAT_HTML,
    FORMAT_SIXEL,
    FORMAT_KITTY,
    FORMAT_PNG,
    FORMAT_GIF,
    FORMAT_CAST,
    FORMAT_PPM,
    FORMAT_PPM_TEXT,
    FORMAT_PFM,
    FORMAT_COUNT
} Format;

typedef enum { COLOR_AUTO, COLOR_24BIT, COLOR_256, COLOR_8, COLOR_NONE, COLOR_COUNT } ColorMode;

Names format_names(void);
Names color_mode_names(void);

// False if the path's extension names no format.
bool format_from_path(const char *path, Format *format);

// Whether it is made of cells, rather than of pixels.
bool format_is_text(Format format);
