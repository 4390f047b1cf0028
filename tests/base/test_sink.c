#include "base/sink.h"
#include "support/shell.h"
#include "support/test.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static Sink sink;
static Error error;

static void set_up(const char *command) {
    shell_ok("rm -rf d; mkdir d; cd d; %s", command);
}

static bool save(const char *name, SinkMode mode, bool is_whole) {
    return sink_open(&sink, scratch_path(name), mode, &error) &&
           sink_close(&sink, sink_write(&sink, "new", 3, &error) && is_whole, &error);
}

TEST(a_file_is_replaced_only_when_whole_and_keeps_its_mode) {
    set_up("printf old >a; chmod 751 a");
    assert_false(save("d/a", SINK_REPLACE, false));
    assert_string_equal(shell_ok("ls -A d; cat d/a")->out, "a\nold");
    assert_true(save("d/a", SINK_REPLACE, true));
    assert_string_equal(shell_ok("ls -A d; stat -c %%a d/a; cat d/a")->out, "a\n751\nnew");
}

TEST(a_new_file_has_the_mode_that_the_shell_would_give_it) {
    set_up(": >b");
    assert_true(save("d/a", SINK_REPLACE, true));
    shell_ok("[ $(stat -c %%a d/a) = $(stat -c %%a d/b) ]");
}

TEST(links_are_followed_also_to_a_file_that_is_not_there_yet) {
    set_up("mkdir e; printf old >e/a; ln -s a e/link; ln -s \"$PWD/e/link\" one; ln -s e/b two");
    assert_true(save("d/one", SINK_REPLACE, true));
    assert_true(save("d/two", SINK_REPLACE, true));
    assert_string_equal(shell_ok("cd d; [ -L one -a -L two -a -L e/link ] && cat e/a e/b")->out,
                        "newnew");
}

TEST(a_bad_name_gives_its_cause) {
    set_up("ln -s loop loop; mkdir folder");
    const char *names[] = {"d/loop", "d/folder", "d/none/a", "d/none/"};
    const int causes[] = {ELOOP, EISDIR, ENOENT, ENOENT};
    for (int i = 0; i < 4; i++) {
        assert_false(save(names[i], SINK_REPLACE, true));
        assert_contains(error.text, names[i]);
        assert_contains(error.text, strerror(causes[i]));
    }
    assert_string_equal(shell_ok("ls -A d")->out, "folder\nloop\n");
}

TEST(the_longest_name_can_be_written) {
    set_up(":");
    char name[2 + NAME_MAX + 1] = "d/";
    memset(name + 2, 'a', NAME_MAX);
    assert_true(save(name, SINK_REPLACE, true));
}

TEST(never_replacing_leaves_files_and_links_alone) {
    set_up("printf old >a; ln -s nowhere link");
    assert_false(save("d/a", SINK_NEVER_REPLACE, true));
    assert_int_equal(sink.failure, EEXIST);
    assert_false(save("d/link", SINK_NEVER_REPLACE, true));
    assert_false(save("d/b", SINK_NEVER_REPLACE, false));
    assert_true(save("d/c", SINK_NEVER_REPLACE, true));
    assert_string_equal(shell_ok("ls -A d; cat d/a d/c")->out, "a\nc\nlink\noldnew");
}

static int status_after(int number, void (*disposition)(int)) {
    const pid_t child = fork();
    if (child == 0) {
        signal(number, disposition);
        _exit(!(sink_open(&sink, scratch_path("d/a"), SINK_REPLACE, &error) &&
                sink_write(&sink, "new", 3, &error) && raise(number) == 0 &&
                sink_close(&sink, true, &error)));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

TEST(a_fatal_signal_leaves_the_old_file_and_no_other) {
    set_up("printf old >a");
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < 3; i++) {
        const int status = status_after(numbers[i], SIG_DFL);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == numbers[i]);
        assert_string_equal(shell_ok("ls -A d; cat d/a")->out, "a\nold");
    }
}

TEST(a_signal_that_is_ignored_as_under_nohup_does_no_harm) {
    set_up("printf old >a");
    assert_int_equal(status_after(SIGHUP, SIG_IGN), 0);
    assert_string_equal(shell_ok("cat d/a")->out, "new");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_only_when_whole_and_keeps_its_mode),
        cmocka_unit_test(a_new_file_has_the_mode_that_the_shell_would_give_it),
        cmocka_unit_test(links_are_followed_also_to_a_file_that_is_not_there_yet),
        cmocka_unit_test(a_bad_name_gives_its_cause),
        cmocka_unit_test(the_longest_name_can_be_written),
        cmocka_unit_test(never_replacing_leaves_files_and_links_alone),
        cmocka_unit_test(a_fatal_signal_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_signal_that_is_ignored_as_under_nohup_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
