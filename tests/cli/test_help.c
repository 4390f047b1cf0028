// What is made from the table of options, checked by the programs that read it.
#include "cli/options.h"
#include "support/shell.h"
#include "support/test.h"
#include "viewer/keys.h"

#include <stdio.h>

static void assert_has_every_option(const char *text) {
    for (int id = 0; id < OPTION_COUNT; id++) {
        char name[40];
        snprintf(name, sizeof name, "--%s", options[id].name);
        assert_contains(text, name);
    }
}

TEST(help_starts_with_examples_and_fits_80_columns) {
    const char *help = shell_ok("n88ray --help")->out;
    assert_has_every_option(help);
    assert_true(strstr(help, "n88ray -p gameboy") < strstr(help, "Usage"));
    assert_string_equal(shell_ok("n88ray -h | awk 'length > 79'")->out, "");
}

TEST(the_version_is_the_changelogs_newest) {
    shell_ok(
        "test \"$(n88ray --version)\" = \"n88ray $(grep -m1 '^## ' \"$ROOT\"/docs/CHANGELOG.md |"
        " cut -c4-)\"");
}

TEST(the_man_page_is_clean_roff_with_every_option_and_key) {
    const ShellResult *result = shell_ok("n88ray --generate man | groff -man -ww -Tascii -P-cbou");
    assert_string_equal(result->err, "");
    assert_has_every_option(result->out);
    for (int i = 0; i < key_row_count; i++) assert_contains(result->out, key_rows[i].help);
}

static const char *bash_offers(const char *before, const char *word) {
    return shell_ok("source <(n88ray --generate bash); _n88ray n88ray '%s' '%s';"
                    " echo \"${COMPREPLY[*]}\"",
                    word, before)
        ->out;
}

TEST(bash_completes_options_values_names_and_files) {
    assert_has_every_option(bash_offers("n88ray", "-"));
    assert_string_equal(bash_offers("-d", "b"), "blue bayer\n");
    assert_string_equal(bash_offers("--palette", "gameb"), "gameboy\n");
    assert_string_equal(bash_offers("--size", ""), "\n");
    scratch_write_text("spheric.scene", "");
    assert_string_equal(bash_offers("--print", "spher"), "spheric.scene spheres\n");
}

TEST(bash_does_not_run_what_a_name_says) {
    shell_ok("mkdir -p .data/n88ray; touch '.data/n88ray/$(touch ran).scene'");
    assert_contains(bash_offers("n88ray", ""), "$(touch ran)");
    shell_ok("test ! -e ran");
}

static const char *fish_offers(const char *line) {
    return shell_ok("HOME=$PWD fish -N -c 'n88ray --generate fish | source; complete -C \"%s\"'",
                    line)
        ->out;
}

TEST(fish_completes_options_values_and_names) {
    assert_has_every_option(fish_offers("n88ray --"));
    assert_contains(fish_offers("n88ray -d ba"), "bayer");
    assert_contains(fish_offers("n88ray -p game"), "gameboy");
    assert_contains(fish_offers("n88ray mir"), "mirrors");
}

// Zsh completes only in its line editor, so the line is typed there, with n88ray then as `echo`.
static const char *zsh_completes(const char *line) {
    scratch_write_text("type.zsh",
                       "zmodload zsh/zpty; zpty shell zsh -f\n"
                       "zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'\n"
                       "zpty -w shell $1$'\\t\\C-aecho \\C-e >completed; exit'\n"
                       "zpty -r shell >/dev/null\n");
    return shell_ok(
               "n88ray --generate zsh >_n88ray; rm -f completed;"
               " env -u EDITOR -u VISUAL TERM=vt100 timeout 60 zsh -f type.zsh '%s'; cat completed",
               line)
        ->out;
}

TEST(zsh_completes_options_values_and_names) {
    assert_string_equal(zsh_completes("n88ray --no-s"), "n88ray --no-shadows\n");
    assert_string_equal(zsh_completes("n88ray -d ba"), "n88ray -d bayer\n");
    assert_string_equal(zsh_completes("n88ray -p gameb"), "n88ray -p gameboy\n");
    assert_string_equal(zsh_completes("n88ray mirr"), "n88ray mirrors\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_starts_with_examples_and_fits_80_columns),
        cmocka_unit_test(the_version_is_the_changelogs_newest),
        cmocka_unit_test(the_man_page_is_clean_roff_with_every_option_and_key),
        cmocka_unit_test(bash_completes_options_values_names_and_files),
        cmocka_unit_test(bash_does_not_run_what_a_name_says),
        cmocka_unit_test(fish_completes_options_values_and_names),
        cmocka_unit_test(zsh_completes_options_values_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
