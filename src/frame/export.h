// Finished frames, handed to the encoders.
#pragma once

#include "encode/ansi.h"
#include "encode/encoder.h"
#include "frame/frame.h"

AnsiStyle export_ansi_style(const Settings *settings, const FrameResult *result);
Encoding export_encoding(const Settings *settings, const FrameResult *result, int frames,
                         double fps);
Art export_art(const Settings *settings, const FrameResult *result);

// Saves one frame in the settings' format as STEM-001.EXT, or under the first later number that is
// free. Nothing is ever overwritten. The name is appended to `path`.
bool export_to_new_file(const Settings *settings, const FrameResult *result, const char *stem,
                        Buffer *path, Error *error);
