#include "image/glyph.h"

#include "base/array.h"

// The mosaics that Unicode had before it gave the other 230 a range of their own, in order.
static const struct {
    uint8_t bits;
    uint32_t code;
} OLDER_MOSAICS[] = {{0x00, 0x0020},  {0x01, 0x1cea8}, {0x02, 0x1ceab}, {0x03, 0x1fb82},
                     {0x05, 0x2598},  {0x0a, 0x259d},  {0x0f, 0x2580},  {0x14, 0x1fbe6},
                     {0x28, 0x1fbe7}, {0x3f, 0x1fb85}, {0x40, 0x1cea3}, {0x50, 0x2596},
                     {0x55, 0x258c},  {0x5a, 0x259e},  {0x5f, 0x259b},  {0x80, 0x1cea0},
                     {0xa0, 0x2597},  {0xa5, 0x259a},  {0xaa, 0x2590},  {0xaf, 0x259c},
                     {0xc0, 0x2582},  {0xf0, 0x2584},  {0xf5, 0x2599},  {0xfa, 0x259f},
                     {0xfc, 0x2586},  {0xff, 0x2588}};

enum { SEXTANT_LEFT = 0x15, SEXTANT_RIGHT = 0x2a, SEXTANT_FULL = 0x3f, FONT_ROWS = 9 };

// The characters that ASCII cells use, five dots wide with the leftmost as bit 4.
static const uint8_t FONT[128][FONT_ROWS] = {
    ['"'] = {10, 10, 10},
    ['#'] = {10, 10, 31, 10, 10, 31, 10, 10},
    ['%'] = {24, 25, 26, 4, 4, 11, 19, 3},
    ['\''] = {4, 4, 4},
    ['*'] = {0, 4, 21, 14, 14, 21, 4},
    ['+'] = {0, 0, 4, 4, 31, 4, 4},
    [','] = {0, 0, 0, 0, 0, 0, 12, 4, 8},
    ['-'] = {0, 0, 0, 0, 14},
    ['.'] = {0, 0, 0, 0, 0, 0, 0, 4},
    ['/'] = {1, 1, 2, 4, 4, 8, 16, 16},
    [':'] = {0, 0, 4, 4, 0, 0, 4, 4},
    ['='] = {0, 0, 0, 31, 0, 31},
    ['@'] = {14, 17, 23, 21, 21, 23, 16, 17, 14},
    ['P'] = {30, 17, 17, 17, 30, 16, 16, 16},
    ['Y'] = {17, 17, 10, 10, 4, 4, 4, 4},
    ['['] = {14, 8, 8, 8, 8, 8, 8, 8, 14},
    ['\\'] = {16, 16, 8, 4, 4, 2, 1, 1},
    [']'] = {14, 2, 2, 2, 2, 2, 2, 2, 14},
    ['`'] = {8, 4},
    ['a'] = {0, 0, 14, 1, 15, 17, 19, 13},
    ['b'] = {16, 16, 22, 25, 17, 17, 25, 22},
    ['d'] = {1, 1, 13, 19, 17, 17, 19, 13},
};

static uint32_t mosaic_code(uint32_t bits) {
    uint32_t older = 0;
    while (OLDER_MOSAICS[older].bits < bits) older++;
    return OLDER_MOSAICS[older].bits == bits ? OLDER_MOSAICS[older].code : 0x1cd00 + bits - older;
}

// Braille numbers its dots down the columns, and the fourth row came later.
static uint32_t braille_code(uint32_t bits) {
    static const uint8_t dots[8] = {0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    uint32_t code = 0x2800;
    for (size_t i = 0; i < COUNT_OF(dots); i++) code |= bits >> i & 1 ? dots[i] : 0;
    return code;
}

static uint32_t sextant_code(uint32_t bits) {
    switch (bits) {
    case 0: return mosaic_code(GLYPH_SPACE);
    case SEXTANT_LEFT: return mosaic_code(GLYPH_LEFT_HALF);
    case SEXTANT_RIGHT: return mosaic_code(GLYPH_RIGHT_HALF);
    case SEXTANT_FULL: return mosaic_code(GLYPH_FULL);
    default: return 0x1fb00 + bits - 1 - (bits > SEXTANT_LEFT) - (bits > SEXTANT_RIGHT);
    }
}

uint32_t glyph_code(Glyph glyph) {
    const uint32_t number = glyph;
    if (glyph < GLYPH_BRAILLE) return mosaic_code(number);
    if (glyph < GLYPH_SEXTANT) return braille_code(number - GLYPH_BRAILLE);
    if (glyph < GLYPH_SHADE) return sextant_code(number - GLYPH_SEXTANT);
    if (glyph < GLYPH_LOWER_EIGHTHS) return 0x2590 + number - GLYPH_SHADE;
    if (glyph < GLYPH_LEFT_EIGHTHS) return 0x2580 + number - GLYPH_LOWER_EIGHTHS;
    if (glyph < GLYPH_ASCII) return 0x2590 - (number - GLYPH_LEFT_EIGHTHS);
    return number - GLYPH_ASCII;
}

bool glyph_inverse(Glyph glyph, Glyph *inverse) {
    const bool is_sextant = glyph >= GLYPH_SEXTANT && glyph < GLYPH_SHADE;
    if (glyph > GLYPH_FULL && !is_sextant) return false;
    *inverse = glyph ^ (is_sextant ? SEXTANT_FULL : GLYPH_FULL);
    return true;
}

// The left and right dot of one row of a mosaic, each drawn as `dot`.
static uint32_t mosaic_row(uint32_t bits, int row, uint32_t dot) {
    return (bits >> 2 * row & 1) * dot | (bits >> (2 * row + 1) & 1) * dot << GLYPH_WIDTH / 2;
}

static uint32_t shade_row(int quarters, int y) {
    static const uint16_t screens[4][4] = {
        {0}, {0x555, 0, 0xaaa, 0}, {0x555, 0xaaa, 0x555, 0xaaa}, {0xaaa, 0xfff, 0x555, 0xfff}};
    return screens[quarters][y % 4];
}

static uint32_t ascii_row(int character, int y) {
    const int row = y / 2 - 2;
    uint32_t ink = 0;
    if (row >= 0 && row < FONT_ROWS)
        for (int x = 0; x < 5; x++) ink |= (FONT[character][row] >> (4 - x) & 1U) * 6 << 2 * x;
    return ink;
}

uint32_t glyph_row(Glyph glyph, int y) {
    enum { HALF_ROW = 0x3f, WHOLE_ROW = 0xfff, BRAILLE_DOT = 0x1e };
    if (glyph < GLYPH_BRAILLE) return mosaic_row(glyph, y / 6, HALF_ROW);
    if (glyph < GLYPH_SEXTANT) return y % 6 % 5 ? mosaic_row(glyph, y / 6, BRAILLE_DOT) : 0;
    if (glyph < GLYPH_SHADE) return mosaic_row(glyph, y / 8, HALF_ROW);
    if (glyph < GLYPH_LOWER_EIGHTHS) return shade_row(glyph % 4, y);
    if (glyph < GLYPH_LEFT_EIGHTHS) return y >= GLYPH_HEIGHT - 3 * (glyph % 8) ? WHOLE_ROW : 0;
    if (glyph < GLYPH_ASCII) return (1U << (GLYPH_WIDTH * (glyph % 8) + y % 2 * 4) / 8) - 1;
    return ascii_row(glyph - GLYPH_ASCII, y);
}
