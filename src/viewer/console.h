// The terminal, taken over through ncurses: its modes on the way in and out, and its input.
#pragma once

#include "base/error.h"
#include "term/input.h"
#include "term/term.h"

typedef struct Console Console;

// Enters the guard of term/guard.h. NULL on failure.
Console *console_open(const TermAbilities *terminal, Error *error);
void console_close(Console *console);

// Sleeps as term_guard_wait does. False once the terminal is gone.
bool console_wait(Console *console, double deadline, bool for_room);

// The next key, mouse report or answer that has arrived, if any.
bool console_read(Console *console, TermEvent *event);
