// Completion scripts. They ask the program for the names of scenes and palettes, so the user's own
// are offered too.
#pragma once

#include "base/buffer.h"

void completion_write_bash(Buffer *script);
void completion_write_zsh(Buffer *script);
void completion_write_fish(Buffer *script);
