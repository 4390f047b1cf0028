// Each kind of terminal gets the best picture that it can show.
#include "support/shell.h"
#include "support/test.h"
#include "support/viewer.h"

#include <stdio.h>

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

TEST(each_terminal_gets_its_colours_and_glyphs_and_the_command_repeats_them) {
    static const struct {
        const char *term, *locale, *options;
        bool is_ascii;
    } cases[] = {
        {"xterm-256color", "C.UTF-8", "--color 24bit -c quad", false},
        {"tmux-256color", "C.UTF-8", "--color 24bit -c quad", false},
        {"never-heard-of", "C.UTF-8", "--color 24bit -c quad", false},
        {"screen-256color", "C.UTF-8", "--color 256 -c quad", false},
        {"screen", "C.UTF-8", "--color 8 -c quad", false},
        {"xterm", "C.UTF-8", "--color 8 -c quad", false},
        {"linux", "C.UTF-8", "--color 8 -c half", false},
        {"xterm-256color", "C", "--color 24bit -c full", true},
        {"vt100", "C", "--color none -c ascii", true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Terminal *terminal = terminal_run((TerminalKind){.term = cases[i].term},
                                          "LANG=%s exec n88ray -p cga", cases[i].locale);
        terminal_await(terminal, terminal->frames > 0);
        viewer_press(terminal, " r");
        char command[100];
        snprintf(command, sizeof command, "n88ray -s 80x23 -p cga %s", cases[i].options);
        viewer_require_picture_of(terminal, command);
        assert_int_equal(is_ascii(terminal->output.bytes), cases[i].is_ascii);
        assert_null(strstr(terminal->output.bytes, "$<"));
        viewer_quit_and_compare(terminal);
    }
}

TEST(the_cell_key_offers_only_what_the_terminal_can_show) {
    Terminal *terminal = terminal_run((TerminalKind){0}, "LANG=C exec n88ray");
    terminal_await(terminal, terminal->frames > 0);
    viewer_press(terminal, " c");
    assert_contains(terminal_text(terminal), "ascii");
    viewer_press(terminal, "c");
    assert_contains(terminal_text(terminal), "full");
    assert_true(is_ascii(terminal->output.bytes));
    viewer_quit(terminal);
}

TEST(a_dumb_terminal_gets_one_plain_picture) {
    Terminal *terminal = terminal_run((TerminalKind){.term = "dumb"}, "exec n88ray");
    assert_int_equal(terminal_finish(terminal), 0);
    assert_null(strchr(terminal->output.bytes, '\033'));
    assert_true(strspn(terminal->output.bytes, " \r\n") < terminal->output.size);
    terminal_free(terminal);
}

TEST(it_survives_any_size_and_ignores_lines_and_columns) {
    static const int sizes[][2] = {{1, 1}, {500, 200}, {1, 60}, {200, 1}, {2, 2}, {7, 3}, {40, 9}};
    Terminal *terminal = terminal_run((TerminalKind){0}, "LINES=5 COLUMNS=9 exec n88ray");
    terminal_await(terminal, terminal->frames > 0);
    terminal_type(terminal, "?");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        terminal_resize(terminal, sizes[i][0], sizes[i][1]);
        const size_t start = terminal->output.size;
        terminal_await(terminal,
                       strstr(terminal->output.bytes + start, "\033[J") && !terminal->in_frame);
    }
    terminal_resize(terminal, 100, 30);
    terminal_type(terminal, "? r");
    viewer_require_picture_of(terminal, "n88ray -s 100x29");
    viewer_quit(terminal);
}

TEST(a_picture_file_keeps_its_shape_in_the_middle_of_the_window) {
    shell_ok("n88ray -s 64x64 --raw -o square.png");
    Terminal *terminal = viewer_open((TerminalKind){0}, "--view square.png");
    terminal_type(terminal, "hw+Hmt");
    viewer_require_picture_of(terminal,
                              "n88ray -s 80x23 -d n88 square.png | sed 's/^/                 /'");
    viewer_quit(terminal);
}

TEST(a_chosen_size_is_kept) {
    Terminal *terminal = viewer_open_paused((TerminalKind){0}, "-s 78x21");
    viewer_require_picture_of(terminal, "echo; n88ray -s 78x21 | sed 's/^/ /'");
    viewer_quit(terminal);
}

static const char *last_of(const Terminal *terminal, const char *start) {
    const char *last = NULL;
    for (const char *at = terminal->output.bytes; (at = strstr(at, start)); at++) last = at;
    require(last, "no picture was sent");
    return last;
}

TEST(sixel_fits_the_window_and_the_limit_and_equals_the_printed_command) {
    const TerminalKind kind = {
        .columns = 120, .rows = 12, .cell_width = 9, .cell_height = 19, .sixel = true};
    Terminal *terminal = viewer_open(kind, "--view -f sixel");
    terminal_await(terminal, terminal_has(terminal, "g sixel"));
    viewer_press(terminal, " l");
    const char *picture = last_of(terminal, "\033P");
    scratch_write("seen.six", picture, strcspn(picture + 1, "\033") + 3);
    const char *command = viewer_quit_for_command(terminal);
    assert_contains(command, "1000x204");
    shell_ok("%s | cmp -n $(wc -c <seen.six) - seen.six", command);
}

TEST(the_graphics_key_goes_from_cells_to_kitty_to_sixel_and_cleans_up) {
    const TerminalKind kind = {.cell_width = 4, .cell_height = 8, .sixel = true, .kitty = true};
    Terminal *terminal = viewer_open_paused(kind, "");
    terminal_type(terminal, "g");
    terminal_await(terminal, terminal_has(terminal, "g kitty"));
    terminal_type(terminal, "g");
    terminal_await(terminal, terminal_has(terminal, "g sixel"));
    assert_true(last_of(terminal, "\033_Ga=d") > last_of(terminal, "\033_Ga=T"));
    terminal_type(terminal, "g");
    viewer_require_picture_of(terminal, "n88ray -s 80x23");
    viewer_quit(terminal);
}

TEST(a_terminal_without_graphics_keeps_cells_and_says_why) {
    Terminal *terminal = viewer_open((TerminalKind){.term = "tmux-256color"}, "--view -f kitty");
    terminal_await(terminal, terminal_has(terminal, "does not show kitty"));
    terminal_type(terminal, " r");
    viewer_require_picture_of(terminal, "n88ray -s 80x23");
    assert_null(strstr(terminal->output.bytes, "\033_"));
    viewer_quit(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_terminal_gets_its_colours_and_glyphs_and_the_command_repeats_them),
        cmocka_unit_test(the_cell_key_offers_only_what_the_terminal_can_show),
        cmocka_unit_test(a_dumb_terminal_gets_one_plain_picture),
        cmocka_unit_test(it_survives_any_size_and_ignores_lines_and_columns),
        cmocka_unit_test(a_picture_file_keeps_its_shape_in_the_middle_of_the_window),
        cmocka_unit_test(a_chosen_size_is_kept),
        cmocka_unit_test(sixel_fits_the_window_and_the_limit_and_equals_the_printed_command),
        cmocka_unit_test(the_graphics_key_goes_from_cells_to_kitty_to_sixel_and_cleans_up),
        cmocka_unit_test(a_terminal_without_graphics_keeps_cells_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
