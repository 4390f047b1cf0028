// However the viewer ends, the terminal is as it was.
#include "base/clock.h"
#include "support/test.h"
#include "support/viewer.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static Terminal *open_after_text(TerminalKind kind) {
    Terminal *terminal = terminal_run(kind, "printf 'before\\nprompt '; exec n88ray");
    terminal_await(terminal, terminal->frames > 2);
    assert_true(terminal->alternate_screen && terminal->mouse_reports && !terminal->cursor_visible);
    return terminal;
}

// Sanitizers take over the signals of a crash, and then end the program in their own way.
static void require_as_it_was(Terminal *terminal, int status, bool is_crash) {
    terminal_finish(terminal);
    terminal_require_restored(terminal);
    require(strncmp(terminal_text(terminal), "before\nprompt\n\n", 15) == 0 || is_crash, "%s",
            terminal_text(terminal));
    require(terminal->status == status || (is_crash && terminal->status != 0), "status %d",
            terminal->status);
    terminal_free(terminal);
}

TEST(q_restores_the_terminal) {
    Terminal *terminal = open_after_text((TerminalKind){0});
    terminal_type(terminal, "q");
    require_as_it_was(terminal, 0, false);
}

TEST(ctrl_c_restores_the_terminal_also_when_pressed_twice) {
    for (int presses = 1; presses <= 2; presses++) {
        Terminal *terminal = open_after_text((TerminalKind){0});
        for (int i = 0; i < presses; i++) terminal_type(terminal, "\003");
        require_as_it_was(terminal, 128 + SIGINT, false);
    }
}

TEST(a_fatal_signal_restores_the_terminal_and_stays_the_cause_of_death) {
    static const int signals[] = {SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        Terminal *terminal = open_after_text((TerminalKind){0});
        kill(terminal->pid, signals[i]);
        require_as_it_was(terminal, 128 + signals[i], false);
    }
}

TEST(a_crash_restores_the_terminal) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        Terminal *terminal = open_after_text((TerminalKind){0});
        kill(terminal->pid, signals[i]);
        require_as_it_was(terminal, 128 + signals[i], true);
    }
}

TEST(an_error_is_printed_on_the_restored_screen) {
    Terminal *terminal = terminal_run((TerminalKind){0}, "exec n88ray --from 1,2,3 --at 1,2,3");
    assert_int_not_equal(terminal_finish(terminal), 0);
    terminal_require_restored(terminal);
    assert_contains(terminal_text(terminal), "looks at itself");
    terminal_free(terminal);
}

TEST(late_answers_and_mouse_reports_do_not_reach_the_shell) {
    Terminal *terminal = open_after_text((TerminalKind){.answer_delay = 0.2});
    terminal_await(terminal, terminal->answers.size == 0);
    terminal_type(terminal, "gq\033[<32;5;5M");
    require_as_it_was(terminal, 0, false);
}

// The wait for a first answer is short, so on a busy machine this may take several attempts.
TEST(a_first_answer_that_follows_a_blind_q_does_not_reach_the_shell) {
    const double give_up = terminal_patience();
    for (bool is_left = true; is_left;) {
        require(clock_seconds() < give_up, "the answer is always left for the shell");
        Terminal *terminal = viewer_open((TerminalKind){.answer_delay = 0.08}, "");
        terminal_type(terminal, "q");
        assert_int_equal(terminal_finish(terminal), 0);
        is_left = terminal_has_unread_input(terminal);
        terminal_free(terminal);
    }
}

TEST(answers_behind_a_long_first_frame_on_a_slow_link_do_not_reach_the_shell) {
    Terminal *terminal =
        terminal_run((TerminalKind){.columns = 50, .rows = 15, .bytes_per_second = 6000},
                     "exec n88ray gradient -d n88");
    terminal_await(terminal, terminal->in_frame && terminal->answers.size == 0);
    terminal_type(terminal, "q");
    assert_int_equal(terminal_finish(terminal), 0);
    terminal_require_restored(terminal);
    terminal_free(terminal);
}

TEST(a_terminal_that_never_answers_is_not_waited_for) {
    Terminal *terminal = open_after_text((TerminalKind){.mute = true});
    terminal_type(terminal, "q");
    require_as_it_was(terminal, 0, false);
}

TEST(q_gets_through_while_the_terminal_takes_no_output) {
    Terminal *terminal = open_after_text((TerminalKind){.columns = 300, .rows = 100, .mute = true});
    terminal_type(terminal, "p");
    // Nothing reads the frames, and they soon fill the pseudo-terminal.
    const double give_up = terminal_patience();
    while (poll(&(struct pollfd){.fd = terminal->slave, .events = POLLOUT}, 1, 0) > 0)
        require(clock_seconds() < give_up && usleep(1000) == 0, "the terminal never filled up");
    terminal_type(terminal, "q");
    for (siginfo_t info = {0}; info.si_pid == 0; usleep(1000)) {
        require(clock_seconds() < give_up, "the viewer did not end");
        waitid(P_PID, (id_t)terminal->pid, &info, WEXITED | WNOWAIT | WNOHANG);
    }
    require_as_it_was(terminal, 0, false);
}

TEST(a_terminal_that_goes_away_ends_the_viewer_even_if_sighup_is_ignored) {
    for (int is_paused = 0; is_paused < 2; is_paused++) {
        Terminal *terminal = terminal_run((TerminalKind){0}, "trap '' HUP; exec n88ray");
        terminal_await(terminal, terminal->frames > 0);
        if (is_paused) viewer_press(terminal, " ");
        terminal_hang_up(terminal);
        assert_int_equal(terminal_finish(terminal), 0);
        terminal_free(terminal);
    }
}

// The shell has job control, and runs `then` once a line is typed after the stop.
static Terminal *open_and_stop(const char *then, Terminal **picture) {
    Terminal *terminal =
        terminal_run((TerminalKind){0}, "set -m; n88ray; echo held; read; %s", then);
    terminal_await(terminal, terminal->frames > 0);
    viewer_press(terminal, " ");
    if (picture) *picture = terminal_copy(terminal);
    terminal_type(terminal, "\032");
    terminal_await(terminal, terminal_has(terminal, "held"));
    terminal_require_restored(terminal);
    terminal_type(terminal, "\n");
    return terminal;
}

TEST(ctrl_z_restores_the_terminal_and_fg_redraws) {
    Terminal *picture, *terminal = open_and_stop("fg", &picture);
    terminal_await(terminal, terminal_looks_like(terminal, picture, 24));
    assert_true(terminal->alternate_screen && terminal->mouse_reports && !terminal->cursor_visible);
    terminal_free(picture);
    viewer_quit(terminal);
}

// As under `make run`. The wrapper stops at once, and the shell takes the terminal back early.
TEST(ctrl_z_under_a_wrapper_leaves_nothing_for_the_shell_and_one_fg_is_enough) {
    Terminal *terminal =
        terminal_run((TerminalKind){.answer_delay = 0.05},
                     "set -m; bash -c 'n88ray; exit'; echo held; read; echo \"[$REPLY]\"; fg");
    terminal_await(terminal, terminal->frames > 0);
    viewer_press(terminal, " ");
    terminal_await(terminal, terminal->answers.size == 0);
    terminal_type(terminal, "\032");
    terminal_await(terminal, strstr(terminal->output.bytes, "held") &&
                                 !terminal->alternate_screen && terminal->answers.size == 0);
    terminal_type(terminal, "\n");
    terminal_await(terminal, terminal->alternate_screen && terminal_has(terminal, "paused"));
    assert_null(strstr(terminal->output.bytes, "R]"));
    viewer_quit(terminal);
}

TEST(a_stopped_viewer_leaves_the_terminal_alone_in_the_background_and_can_be_killed) {
    Terminal *terminal = open_and_stop(
        "bg; wait %1; pid=$(jobs -p); kill %1; while kill -0 $pid; do sleep 0.01; done 2>&-", NULL);
    const size_t stopped_at = terminal->output.size;
    terminal_finish(terminal);
    terminal_require_restored(terminal);
    assert_null(strchr(terminal->output.bytes + stopped_at, '\033'));
    terminal_free(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(q_restores_the_terminal),
        cmocka_unit_test(ctrl_c_restores_the_terminal_also_when_pressed_twice),
        cmocka_unit_test(a_fatal_signal_restores_the_terminal_and_stays_the_cause_of_death),
        cmocka_unit_test(a_crash_restores_the_terminal),
        cmocka_unit_test(an_error_is_printed_on_the_restored_screen),
        cmocka_unit_test(late_answers_and_mouse_reports_do_not_reach_the_shell),
        cmocka_unit_test(a_first_answer_that_follows_a_blind_q_does_not_reach_the_shell),
        cmocka_unit_test(answers_behind_a_long_first_frame_on_a_slow_link_do_not_reach_the_shell),
        cmocka_unit_test(a_terminal_that_never_answers_is_not_waited_for),
        cmocka_unit_test(q_gets_through_while_the_terminal_takes_no_output),
        cmocka_unit_test(a_terminal_that_goes_away_ends_the_viewer_even_if_sighup_is_ignored),
        cmocka_unit_test(ctrl_z_restores_the_terminal_and_fg_redraws),
        cmocka_unit_test(ctrl_z_under_a_wrapper_leaves_nothing_for_the_shell_and_one_fg_is_enough),
        cmocka_unit_test(
            a_stopped_viewer_leaves_the_terminal_alone_in_the_background_and_can_be_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
