// The manual's examples. Each `sh` block must succeed in bash, in a folder that the blocks of one
// page share, and each `scene` block must draw there. `console` blocks need a terminal, a network
// or root, so only their options are checked.
#include "base/file.h"
#include "support/shell.h"
#include "support/test.h"

#include <glob.h>
#include <stdio.h>

static void run_block(const char *page, int line, const char *kind, const char *body, size_t size) {
    const char *command = strcmp(kind, "sh") == 0      ? "bash -e -o pipefail"
                          : strcmp(kind, "scene") == 0 ? "n88ray -s 8x4 --samples 1 - <"
                                                       : NULL;
    if (!command) {
        require(strcmp(kind, "console") == 0 || strcmp(kind, "text") == 0,
                "%s:%d: mark the block as sh, scene, console or text", page, line);
        return;
    }
    scratch_write("block", body, size);
    const ShellResult *result =
        shell_run("block=$PWD/block; mkdir -p %s && cd %s && export HOME=$PWD && "
                  "unset XDG_DATA_HOME && %s $block",
                  page, page, command);
    require(result->status == 0, "%s:%d: status %d\n%s", page, line, result->status, result->err);
}

static void every_example_works(void **state) {
    const char *page = *state;
    Buffer text = {0};
    Error error;
    require(file_read(page, 1 << 20, &text, &error), "%s", error.text);
    char kind[16] = "";
    const char *body = NULL;
    int line = 1, first_line = 0;
    for (const char *at = text.bytes, *end; (end = strchr(at, '\n')); at = end + 1, line++) {
        if (strncmp(at, "```", 3) != 0) continue;
        if (body)
            run_block(page, first_line, kind, body, (size_t)(at - body));
        else
            snprintf(kind, sizeof kind, "%.*s", (int)(end - at - 3), at + 3);
        body = body ? NULL : end + 1;
        first_line = line;
    }
    require(!body, "%s:%d: the block never ends", page, first_line);
    buffer_free(&text);
}

TEST(every_option_in_a_command_exists) {
    shell_ok("cd \"$ROOT\"; grep -ohE '(^|[ `])n88ray [^|`#;]*' README.md docs/*.md |"
             " grep -oE ' --[a-z-]+' | sort -u | while read -r option; do"
             " grep -qe \" $option \" <(n88ray --help) || { echo $option >&2; exit 1; }; done");
}

TEST(every_option_is_in_the_usage_page) {
    shell_ok("n88ray --help | grep -oE '^  (-., |    )--[a-z-]+' | grep -oE -e '--.*' |"
             " while read -r option; do grep -qE -e \"$option[ \\`]\" \"$ROOT\"/docs/usage.md ||"
             " { echo $option >&2; exit 1; }; done");
}

TEST(every_link_leads_to_a_file) {
    shell_ok("cd \"$ROOT\"; grep -oHE '\\]\\([^)#:]+[)#]' README.md docs/*.md |"
             " while IFS=: read -r page link; do link=${link:2:-1};"
             " test -e $(dirname $page)/$link || { echo $page: $link >&2; exit 1; }; done");
    shell_ok("cd \"$ROOT\"; grep -oP '<img src=\"\\K[^\"]+' README.md | xargs ls");
}

int main(void) {
    enum { FIXED = 3, MOST_PAGES = 60 };
    struct CMUnitTest tests[FIXED + MOST_PAGES] = {
        cmocka_unit_test(every_option_in_a_command_exists),
        cmocka_unit_test(every_option_is_in_the_usage_page),
        cmocka_unit_test(every_link_leads_to_a_file),
    };
    glob_t pages;
    if (glob("README.md", 0, NULL, &pages) != 0 ||
        glob("docs/*.md", GLOB_APPEND, NULL, &pages) != 0 || pages.gl_pathc > MOST_PAGES)
        return EXIT_FAILURE;
    for (size_t i = 0; i < pages.gl_pathc; i++)
        tests[FIXED + i] = (struct CMUnitTest){.name = pages.gl_pathv[i],
                                               .test_func = every_example_works,
                                               .initial_state = pages.gl_pathv[i]};
    const int failures = _cmocka_run_group_tests("docs", tests, FIXED + pages.gl_pathc, NULL, NULL);
    globfree(&pages);
    return failures;
}
