#include "base/array.h"
#include "image/draw.h"
#include "image/palette.h"
#include "support/test.h"

// Unicode names a mosaic by its inked dots, numbered from 1 in reading order.
static Glyph mosaic(Glyph first, const char *dots) {
    for (; *dots; dots++) first = (Glyph)(first + (1 << (*dots - '1')));
    return first;
}

static int count_ink(Glyph glyph) {
    int count = 0;
    for (int y = 0; y < GLYPH_HEIGHT; y++) count += __builtin_popcount(glyph_row(glyph, y));
    return count;
}

TEST(code_points_match_their_unicode_names) {
    assert_int_equal(glyph_code(mosaic(0, "3")), 0x1cd00);
    assert_int_equal(glyph_code(mosaic(0, "23")), 0x1cd01);
    assert_int_equal(glyph_code(mosaic(0, "2345678")), 0x1cde5);
    assert_int_equal(glyph_code(mosaic(0, "1368")), 0x259a); // upper left and lower right
    assert_int_equal(glyph_code(mosaic(GLYPH_SEXTANT, "1")), 0x1fb00);
    assert_int_equal(glyph_code(mosaic(GLYPH_SEXTANT, "235")), 0x1fb14);
    assert_int_equal(glyph_code(mosaic(GLYPH_SEXTANT, "1246")), 0x1fb28);
    assert_int_equal(glyph_code(mosaic(GLYPH_SEXTANT, "23456")), 0x1fb3b);
    assert_int_equal(glyph_code(mosaic(GLYPH_SEXTANT, "246")), 0x2590);
    assert_int_equal(glyph_code(mosaic(GLYPH_BRAILLE, "1357")), 0x2847); // the left column
    assert_int_equal(glyph_code(mosaic(GLYPH_BRAILLE, "12")), 0x2809);
    assert_int_equal(glyph_code(GLYPH_LOWER_EIGHTHS + 3), 0x2583);
    assert_int_equal(glyph_code(GLYPH_LEFT_EIGHTHS + 1), 0x258f);
    assert_int_equal(glyph_code(GLYPH_SHADE + 3), 0x2593);
    assert_int_equal(glyph_code(GLYPH_ASCII + '@'), '@');
}

TEST(no_two_mosaics_share_a_code_point) {
    for (int a = 0; a < GLYPH_SEXTANT; a++)
        for (int b = 0; b < a; b++)
            assert_int_not_equal(glyph_code((Glyph)a), glyph_code((Glyph)b));
}

TEST(shades_and_eighths_have_the_ink_that_they_are_named_for) {
    for (int eighths = 1; eighths < 8; eighths++) {
        const int expected = GLYPH_WIDTH * GLYPH_HEIGHT * eighths / 8;
        assert_int_equal(count_ink((Glyph)(GLYPH_LOWER_EIGHTHS + eighths)), expected);
        assert_int_equal(count_ink((Glyph)(GLYPH_LEFT_EIGHTHS + eighths)), expected);
        if (eighths % 2 == 0)
            assert_int_equal(count_ink((Glyph)(GLYPH_SHADE + eighths / 2)), expected);
    }
}

TEST(an_inverse_inks_exactly_what_the_glyph_does_not) {
    int count = 0;
    for (int glyph = 0; glyph < GLYPH_LIMIT; glyph++) {
        Glyph inverse;
        if (!glyph_inverse((Glyph)glyph, &inverse)) continue;
        count++;
        for (int y = 0; y < GLYPH_HEIGHT; y++)
            assert_int_equal(glyph_row((Glyph)glyph, y) ^ glyph_row(inverse, y),
                             (1 << GLYPH_WIDTH) - 1);
    }
    assert_int_equal(count, 256 + 64);
}

TEST(drawn_cells_take_the_cells_shape) {
    Cell pair[] = {{mosaic(0, "13"), 3, 5}, {GLYPH_LOWER_HALF, 1, SLOT_CLEAR}};
    const Cells cells = {.columns = 2, .rows = 1, .cells = pair};
    static const int widths[] = {12, 24, 10};
    Dots dots = {0};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const int width = widths[i];
        assert_true(draw_cells(&cells, (float)width / 24, &dots, &(Error){0}));
        assert_int_equal(dots.width, 2 * width);
        assert_int_equal(dots.height, 24);
        assert_true(dots.has_clear);
        for (int y = 0; y < 24; y++)
            for (int x = 0; x < width; x++) {
                assert_int_equal(dots_row(&dots, y)[x], x < width / 2 && y < 12 ? 3 : 5);
                assert_int_equal(dots_row(&dots, y)[width + x], y < 12 ? SLOT_CLEAR : 1);
            }
    }
    dots_free(&dots);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_points_match_their_unicode_names),
        cmocka_unit_test(no_two_mosaics_share_a_code_point),
        cmocka_unit_test(shades_and_eighths_have_the_ink_that_they_are_named_for),
        cmocka_unit_test(an_inverse_inks_exactly_what_the_glyph_does_not),
        cmocka_unit_test(drawn_cells_take_the_cells_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
