// Steps that the tests of the viewer share.
#pragma once

#include "support/terminal.h"

// Starts `n88ray ARGUMENTS`, and waits for its first picture.
Terminal *viewer_open(TerminalKind kind, const char *arguments);

// Likewise, and then stops the turn at its start.
Terminal *viewer_open_paused(TerminalKind kind, const char *arguments);

// Types at a paused viewer, and waits until the keys have had their full effect on the screen.
void viewer_press(Terminal *terminal, const char *keys);

// Quits by the key that prints the command line, and frees the terminal. The command lasts until
// the next call.
const char *viewer_quit_for_command(Terminal *terminal);

// A screen of this size that shows what `command` writes to a pipe.
Terminal *viewer_show_output(TerminalKind kind, const char *command);

// Waits until the picture on the screen is the one that `command` writes to a pipe.
void viewer_require_picture_of(Terminal *terminal, const char *command);

// Quits likewise, and fails the test unless that command gives the picture that was on the screen.
void viewer_quit_and_compare(Terminal *terminal);

// Quits by `q`, requires a clean exit and a restored terminal, and frees it.
void viewer_quit(Terminal *terminal);
