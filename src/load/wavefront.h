// OBJ and MTL text as real programs write it, mended where Assimp would misread it.
#pragma once

#include "base/buffer.h"

// Joins continued lines, gives all lines a plain end, drops comments and a byte-order mark, and
// makes the number after `illum` whole. If the first point is far from the origin, takes it off all
// points, which Assimp reads as floats, and puts it in `shift`. When memory runs out, the text
// stays as it is.
void wavefront_mend(Buffer *text, double shift[3]);
