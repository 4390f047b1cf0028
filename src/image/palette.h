// The two to eight colours that a picture is drawn in.
#pragma once

#include "base/color.h"

#include <stdbool.h>

enum {
    PALETTE_MOST = 8,
    SLOT_CLEAR = PALETTE_MOST // in dots and cells: not painted
};

typedef struct {
    int count;
    Srgb colors[PALETTE_MOST];
    // The terminal theme's own eight: slot i is SGR 30 + i, and `colors` only stands in for them.
    bool is_terminal;
} Palette;
