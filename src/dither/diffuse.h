// Error diffusion for dots, after Floyd and Steinberg (1976).
//
// What is passed on is the error in each colour's odds, and a dot takes only a colour that its own
// odds include. So no hue appears that the film does not call for, and outlines stay clean.
#pragma once

#include "base/buffer.h"
#include "dither/span.h"

// Each dot is its rank or SLOT_CLEAR, looked up in `labels` if there are any.
// `scratch` keeps its memory for the next call.
bool diffuse_dots(const Pass *pass, const uint8_t *labels, Buffer *scratch, Dots *dots,
                  Error *error);
