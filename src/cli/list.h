// --list: the names of scenes or palettes, one a line.
#pragma once

#include "base/buffer.h"
#include "cli/options.h"

// Scripts get the bare names. For people, each is followed by a description or by its colours.
bool list_write(Listing listing, const Settings *settings, bool for_people, Buffer *text,
                Error *error);

// Each as rrggbb, and a newline after the last.
void list_write_colors(const Palette *palette, char separator, Buffer *text);
