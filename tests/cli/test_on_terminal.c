// The command line when standard output is a terminal.
#include "support/shell.h"
#include "support/terminal.h"
#include "support/test.h"

static const TerminalKind window = {.columns = 50, .rows = 20, .cell_width = 9, .cell_height = 15};

static Terminal *run_to_end(TerminalKind kind, const char *command) {
    Terminal *terminal = terminal_run(kind, "%s", command);
    assert_int_equal(terminal_finish(terminal), 0);
    return terminal;
}

static void assert_shows_as(TerminalKind kind, const char *command, const char *piped_command) {
    Terminal *live = run_to_end(kind, command), *piped = run_to_end(kind, piped_command);
    require(terminal_looks_like(live, piped, kind.rows), "%s is not %s", command, piped_command);
    assert_null(strstr(buffer_text(&live->output), "\x1b[?"));
    terminal_free(live);
    terminal_free(piped);
}

TEST(a_printed_picture_takes_the_windows_size_and_cell_shape) {
    assert_shows_as(window, "n88ray --print", "n88ray -s 50x19 --cell-aspect 9:15 | cat");
}

TEST(a_lesser_terminal_gets_what_it_can_show) {
    TerminalKind kind = {.columns = 80, .rows = 25, .term = "linux"};
    assert_shows_as(kind, "n88ray --print", "n88ray -c half --color 8 | cat");
    kind.term = "xterm-256color";
    assert_shows_as(kind, "LC_ALL=C n88ray --print", "n88ray -c full | cat");
    assert_shows_as(kind, "TERM=dumb LC_ALL=C n88ray", "n88ray -c ascii --color none | cat");
}

TEST(palettes_are_listed_with_their_colours) {
    Terminal *terminal =
        run_to_end((TerminalKind){.columns = 80, .rows = 60}, "n88ray --list palettes");
    assert_non_null(strstr(buffer_text(&terminal->output), "48;2;155;188;15"));
    assert_true(terminal_has(terminal, "gameboy"));
    terminal_free(terminal);
    terminal =
        run_to_end((TerminalKind){.columns = 80, .rows = 60}, "NO_COLOR=1 n88ray --list palettes");
    assert_true(terminal_has(terminal, "0f380f 306230 8bac0f 9bbc0f"));
    terminal_free(terminal);
}

TEST(every_built_in_scene_is_listed_with_one_line_about_it) {
    Terminal *terminal =
        run_to_end((TerminalKind){.columns = 200, .rows = 30}, "n88ray --list scenes");
    scratch_write_text("listing", terminal_text(terminal));
    assert_string_equal(shell_ok("awk 'NF == 1 || NF == 2' listing")->out, "");
    terminal_free(terminal);
}

// glibc's newlocale leaks its copy of LOCPATH.
#define IN_COMMA_LOCALE "export LOCPATH=$PWD LC_ALL=comma ASAN_OPTIONS=detect_leaks=0; "

TEST(the_viewers_command_uses_points_in_a_decimal_comma_locale) {
    shell_ok("localedef -i de_DE -f ISO-8859-1 ./comma");
    assert_string_equal(shell_ok(IN_COMMA_LOCALE "env printf %%.1f 1")->out, "1,0");
    shell_ok("n88ray phong --gamma 1.5 >wanted;" IN_COMMA_LOCALE
             "n88ray phong --gamma 1.5 | cmp - wanted");
    Terminal *terminal = terminal_run((TerminalKind){.columns = 200, .rows = 30},
                                      IN_COMMA_LOCALE "exec n88ray phong --gamma 1.5");
    terminal_await(terminal, terminal->frames > 0);
    terminal_type(terminal, "x");
    assert_int_equal(terminal_finish(terminal), 0);
    assert_true(terminal_has(terminal, "--gamma 1.5"));
    terminal_free(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_printed_picture_takes_the_windows_size_and_cell_shape),
        cmocka_unit_test(a_lesser_terminal_gets_what_it_can_show),
        cmocka_unit_test(palettes_are_listed_with_their_colours),
        cmocka_unit_test(every_built_in_scene_is_listed_with_one_line_about_it),
        cmocka_unit_test(the_viewers_command_uses_points_in_a_decimal_comma_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
