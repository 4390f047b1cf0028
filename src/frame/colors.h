// Which colours a picture is really drawn in. Dithering to those, not to the ones asked for, keeps
// the picture right on a device that can't show them.
#pragma once

#include "frame/settings.h"

// How the palette is sent. Never COLOR_AUTO.
ColorMode colors_mode(const Settings *settings, const Palette *palette);

// The nearest palette that `mode` shows exactly. It may have fewer colours, but has two at least.
// Under COLOR_NONE they are black and then white, which stands for the terminal's ink.
Palette colors_shown(const Palette *palette, ColorMode mode);
