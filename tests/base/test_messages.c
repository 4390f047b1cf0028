#include "base/error.h"
#include "base/names.h"
#include "support/test.h"

TEST(an_error_names_its_place) {
    Error error;
    error_format(&error, &(Place){"a.scene", 3, 14}, "no %s", "radius");
    assert_string_equal(error.text, "a.scene:3:14: no radius");
}

TEST(an_error_keeps_accents_but_no_control_characters) {
    Error error;
    error_format(&error, NULL, "%s", "caf\xc3\xa9 \x1b[2J\n \xc2\x9b \x9b \xe0\x80\x9b \xe2\x96");
    assert_string_equal(error.text, "caf\xc3\xa9 ?[2J? ?? ? ??? ??");
}

TEST(a_warning_is_kept_once) {
    Warnings warnings = {0};
    for (int i = 0; i < 6; i++) warnings_add(&warnings, "number %d", i % 2);
    assert_int_equal(warnings.count, 2);
}

TEST(a_slip_finds_the_nearest_name_and_nonsense_finds_none) {
    static const char *const names[] = {"sphere", "plane", "palette"};
    assert_int_equal(names_find(NAMES(names), "PLANE", 5), 1);
    assert_int_equal(names_find(NAMES(names), "plan", 4), -1);
    assert_string_equal(names_nearest(NAMES(names), "shpere", 6), "sphere");
    assert_string_equal(names_nearest(NAMES(names), "pallete", 7), "palette");
    assert_null(names_nearest(NAMES(names), "zzzzz", 5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_names_its_place),
        cmocka_unit_test(an_error_keeps_accents_but_no_control_characters),
        cmocka_unit_test(a_warning_is_kept_once),
        cmocka_unit_test(a_slip_finds_the_nearest_name_and_nonsense_finds_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
