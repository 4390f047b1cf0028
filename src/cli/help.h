// The program's account of itself: --help and the man page.
#pragma once

#include "base/buffer.h"

void help_write(Buffer *text);

// In roff, for man(7).
void help_write_manual(Buffer *text);
