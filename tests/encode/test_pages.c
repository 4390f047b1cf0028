// The text formats that are not for terminals: cp437 and HTML.
#include "base/array.h"
#include "support/art.h"
#include "support/shell.h"
#include "support/test.h"

static const Glyph halves[] = {GLYPH_UPPER_HALF, GLYPH_LOWER_HALF, GLYPH_LEFT_HALF,
                               GLYPH_RIGHT_HALF};

static const uint8_t vga[SLOT_CLEAR + 1][3] = {{0, 0, 0},     {170, 0, 0},     {0, 170, 0},
                                               {170, 85, 0},  {0, 0, 170},     {170, 0, 170},
                                               {0, 170, 170}, {170, 170, 170}, {0, 0, 0}};

// Looks at the middle of each quarter of each cell. ansilove's cells are 8x16 pixels.
static void require_ansilove_shows(int columns, const char *options, int screen_columns) {
    enum { ROWS = 5 };
    uint64_t seed = 1;
    const Palette palette = palette_terminal();
    Cells cells = art_random_cells(columns, ROWS, 8, true, halves, COUNT_OF(halves), &seed);
    art_save("art.ans", (Encoding){.format = FORMAT_CP437, .color = COLOR_8, .frames = 1},
             &(Art){.cells = &cells, .palette = &palette});
    const ShellResult *read = shell_ok(
        "ansilove -q %s -o art.png art.ans >&2 && convert art.png -depth 8 rgb:-", options);
    assert_int_equal(read->out_size, screen_columns * 8 * ROWS * 16 * 3);
    for (int y = 0; y < 2 * ROWS; y++)
        for (int x = 0; x < 2 * columns; x++) {
            const Cell cell = cells_row(&cells, y / 2)[x / 2];
            const bool is_ink =
                glyph_is_inked(cell.glyph, x % 2 * GLYPH_WIDTH / 2, y % 2 * GLYPH_HEIGHT / 2);
            const char *pixel = read->out + 3 * ((8 * y + 4) * screen_columns * 8 + 4 * x + 2);
            assert_memory_equal(pixel, vga[is_ink ? cell.ink : cell.paper], 3);
        }
    cells_free(&cells);
}

TEST(cp437_opens_in_ansilove_at_any_width) {
    require_ansilove_shows(80, "", 80);
    require_ansilove_shows(80, "-S", 80);
    require_ansilove_shows(132, "-S", 132);
    require_ansilove_shows(40, "-S", 40);
    require_ansilove_shows(40, "", 80);
}

TEST(cp437_has_its_own_shades_and_ends_with_a_sauce_record) {
    const Palette palette = palette_terminal();
    Cell row[] = {{GLYPH_SHADE + 1, 1, 4}, {GLYPH_SHADE + 2, 1, 4}, {GLYPH_SHADE + 3, 1, 4}};
    art_save("art.ans", (Encoding){.format = FORMAT_CP437, .color = COLOR_8, .frames = 1},
             &(Art){.cells = &(Cells){3, 1, row, 3}, .palette = &palette});
    const ShellResult *file = shell_ok("cat art.ans");
    static const char art[] = "\x1b[31;44m\xb0\xb1\xb2\x1b[0m";
    assert_int_equal(file->out_size, strlen(art) + 1 + 128);
    assert_memory_equal(file->out, art, strlen(art));
    const char *sauce = file->out + strlen(art) + 1;
    assert_memory_equal(sauce - 1, "\x1aSAUCE00 ", 9);
    assert_memory_equal(sauce + 90, "\x0f\0\0\0\1\1\3\0\1\0", 10);
    assert_string_equal(sauce + 106, "IBM VGA");
}

static const char *html_of(Cell *row, int columns) {
    const Palette palette = {.count = 2, .colors = {{1, 2, 3}, {255, 128, 0}}};
    art_save("art.html", (Encoding){.format = FORMAT_HTML, .cell_aspect = 0.5F, .frames = 1},
             &(Art){.cells = &(Cells){columns, 1, row, 0}, .palette = &palette});
    return shell_ok("cat art.html")->out;
}

TEST(html_draws_a_block_itself_and_keeps_its_character) {
    const char *page = html_of((Cell[]){{GLYPH_LOWER_HALF, 1, 0}}, 1);
    assert_contains(page, "<i class=\"g240 i1 p0\">▄</i>");
    assert_contains(page, ".g240.i1{color:transparent;background-image:url(\"data:image/svg+xml,");
    assert_contains(page, "fill='%23ff8000' d='M0 12H12V24H0'");
    assert_contains(page, ".p0{background-color:#010203}");
    assert_contains(page, "<body class=p0>");
    assert_null(strstr(page, "src="));
    assert_null(strstr(page, "href="));
}

TEST(html_escapes_characters_that_are_markup) {
    const char *page = html_of((Cell[]){{GLYPH_ASCII + '<', 1, 0}, {GLYPH_ASCII + '&', 1, 0}}, 2);
    assert_contains(page, ">&lt;</i>");
    assert_contains(page, ">&amp;</i>");
}

TEST(an_extension_names_its_format_in_any_case) {
    static const struct {
        const char *path;
        Format format;
    } named[] = {{"a.ans", FORMAT_ANSI}, {"a.TXT", FORMAT_ANSI},    {"b.c/a.Png", FORMAT_PNG},
                 {"a.ppm", FORMAT_PPM},  {"a.sixel", FORMAT_SIXEL}, {"a.htm", FORMAT_HTML}};
    Format format;
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        assert_true(format_from_path(named[i].path, &format));
        assert_int_equal(format, named[i].format);
    }
    assert_false(format_from_path("a.png/motd", &format));
    assert_false(format_from_path("a.jpg", &format));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cp437_opens_in_ansilove_at_any_width),
        cmocka_unit_test(cp437_has_its_own_shades_and_ends_with_a_sauce_record),
        cmocka_unit_test(html_draws_a_block_itself_and_keeps_its_character),
        cmocka_unit_test(html_escapes_characters_that_are_markup),
        cmocka_unit_test(an_extension_names_its_format_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
