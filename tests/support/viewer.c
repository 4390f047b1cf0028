#include "support/viewer.h"

#include "support/shell.h"
#include "support/test.h"

#include <stdio.h>

Terminal *viewer_open(TerminalKind kind, const char *arguments) {
    Terminal *terminal = terminal_run(kind, "exec n88ray %s", arguments);
    terminal_await(terminal, terminal->frames > 0);
    return terminal;
}

Terminal *viewer_open_paused(TerminalKind kind, const char *arguments) {
    Terminal *terminal = viewer_open(kind, arguments);
    viewer_press(terminal, " r");
    return terminal;
}

// Keys act in order, so once the help has come and gone, all those before it have acted.
void viewer_press(Terminal *terminal, const char *keys) {
    terminal_type(terminal, keys);
    terminal_type(terminal, "~?");
    terminal_await(terminal, terminal_has(terminal, "arrows"));
    terminal_type(terminal, "?");
    terminal_await(terminal, !terminal->in_frame && !terminal_has(terminal, "arrows") &&
                                 terminal_has(terminal, "paused"));
}

const char *viewer_quit_for_command(Terminal *terminal) {
    static char command[1024];
    terminal_type(terminal, "x");
    assert_int_equal(terminal_finish(terminal), 0);
    terminal_require_restored(terminal);
    const char *start = strrchr(terminal->output.bytes, '\033');
    start = start ? strstr(start, "n88ray") : NULL;
    require(start, "no command was printed");
    snprintf(command, sizeof command, "%.*s", (int)strcspn(start, "\r\n"), start);
    terminal_free(terminal);
    return command;
}

Terminal *viewer_show_output(TerminalKind kind, const char *command) {
    Terminal *screen = terminal_create((TerminalKind){.columns = kind.columns, .rows = kind.rows});
    const ShellResult *result = shell_ok("%s", command);
    // A terminal's driver would turn each newline into a carriage return and a line feed.
    terminal_show(screen, "\033[20h", 5);
    terminal_show(screen, result->out, result->out_size);
    return screen;
}

void viewer_require_picture_of(Terminal *terminal, const char *command) {
    Terminal *expected = viewer_show_output(terminal->kind, command);
    terminal_await(terminal, terminal_looks_like(terminal, expected, terminal->kind.rows - 1));
    terminal_free(expected);
}

void viewer_quit_and_compare(Terminal *terminal) {
    const TerminalKind kind = terminal->kind;
    Terminal *seen = terminal_copy(terminal);
    const char *command = viewer_quit_for_command(terminal);
    Terminal *printed = viewer_show_output(kind, command);
    require(terminal_looks_like(seen, printed, kind.rows - 1), "%s gives\n%s\nand not\n%s", command,
            terminal_text(printed), terminal_text(seen));
    terminal_free(seen);
    terminal_free(printed);
}

void viewer_quit(Terminal *terminal) {
    terminal_type(terminal, "q");
    assert_int_equal(terminal_finish(terminal), 0);
    terminal_require_restored(terminal);
    terminal_free(terminal);
}
