// OBJ and MTL text as real programs write it, mended where Assimp would misread it.
#pragma once

#include "base/buffer.h"

// A quick look, which spares most large OBJ files the mending.
bool wavefront_needs_mending(const char *path);

// Fills the empty buffer with the file's text: continued lines joined, lines trimmed and plainly
// ended, comments and a byte-order mark dropped, and the number after `illum` made whole. If the
// first point is far from the origin, it is taken off all points, which Assimp reads as floats, and
// put in `shift`. On any failure the buffer stays empty, and Assimp is left to report the cause.
void wavefront_mend(const char *path, Buffer *mended, double shift[3]);
