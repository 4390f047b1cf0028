// ANSI art for DOS viewers, with a SAUCE 00 record.
#include "encode/painter.h"
#include "encode/writer.h"

#include <string.h>

enum { SCREEN_COLUMNS = 80 };

// Numbers are little-endian. Text is padded with spaces, but the font's name with zeros.
typedef struct {
    char id[7], title[35], author[20], group[20], date[8];
    uint8_t file_size[4], data_type, file_type, columns[2], rows[2], unused[4], comments, flags;
    char font[22];
} Sauce;

_Static_assert(sizeof(Sauce) == 128, "a SAUCE record has 128 bytes");

static void put_number(uint8_t *bytes, size_t size, size_t number) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(number >> 8 * i);
}

// The date stays blank, so that a picture always gives the same bytes.
static void append_sauce(const Cells *cells, size_t file_size, Buffer *out) {
    enum { CHARACTER_DATA = 1, ANSI_FILE = 1, EIGHT_PIXEL_FONT = 1 << 1, SQUARE_PIXELS = 2 << 3 };
    Sauce sauce = {.data_type = CHARACTER_DATA,
                   .file_type = ANSI_FILE,
                   .flags = EIGHT_PIXEL_FONT | SQUARE_PIXELS,
                   .font = "IBM VGA"};
    memset(&sauce, ' ', offsetof(Sauce, file_size));
    memcpy(sauce.id, "SAUCE00", sizeof sauce.id);
    put_number(sauce.file_size, sizeof sauce.file_size, file_size);
    put_number(sauce.columns, sizeof sauce.columns, (size_t)cells->columns);
    put_number(sauce.rows, sizeof sauce.rows, (size_t)cells->rows);
    buffer_append_text(out, "\x1a");
    buffer_append(out, &sauce, sizeof sauce);
}

bool cp437_write(Encoder *encoder, const Art *art, Buffer *out, Error *error) {
    (void)error;
    AnsiStyle style = encoder_ansi_style(encoder, art);
    if (style.color != COLOR_NONE) style.color = COLOR_8;
    Painter painter;
    painter_start(&painter, &style, CHARSET_CP437);
    // A viewer wraps as soon as a row is full, so a newline there would leave a blank row. Whether
    // a narrow row counts as full depends on whether the viewer reads SAUCE. Going back to the
    // row's start before the newline is right in both kinds.
    const Cells *cells = art->cells;
    const size_t start = out->size;
    for (int y = 0; y < cells->rows; y++) {
        const bool needs_newline = cells->columns < SCREEN_COLUMNS && y < cells->rows - 1;
        if (needs_newline) buffer_append_text(out, "\x1b[s");
        painter_paint(&painter, cells_row(cells, y), NULL, cells->columns, out);
        if (needs_newline || y == cells->rows - 1) painter_reset(&painter, out);
        if (needs_newline) buffer_append_text(out, "\x1b[u\r\n");
    }
    append_sauce(cells, out->size - start, out);
    return true;
}
