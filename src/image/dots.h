// A dithered picture: for each dot a palette slot or SLOT_CLEAR, rows from the top.
#pragma once

#include "base/error.h"

#include <stddef.h>

// Starts zeroed.
typedef struct {
    int width, height;
    size_t stride; // a multiple of 16, so kernels may overrun `width`
    uint8_t *slots;
    bool has_clear; // false promises that no dot is SLOT_CLEAR
    size_t capacity;
} Dots;

// Keeps the memory if it is large enough. The slots are then unspecified.
bool dots_resize(Dots *dots, int width, int height, Error *error);
void dots_free(Dots *dots);

static inline uint8_t *dots_row(const Dots *dots, int y) {
    return dots->slots + (size_t)y * dots->stride;
}
