// A band of six rows is drawn once for each of its colours, a character to a column.
// See chapter 14 of the VT330/VT340 Programmer Reference Manual, volume 2.
#include "encode/sixel.h"

#include "encode/spell.h"
#include "encode/writer.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAND_HEIGHT = 6,
    SIXEL_BASE = '?',
    REPEAT_LEAST = 4, // shorter runs are cheaper spelled out
    NO_SLOT = -1
};

// One dot's column of a band. Byte i holds the rows that have slot i.
typedef uint64_t Column;

static inline int rows_of(Column column, int slot) {
    return (int)(column >> 8 * slot & 0xff);
}

static void gather_band(const Dots *dots, int scale, int top, int height, Column *columns) {
    const size_t width = (size_t)dots->width;
    memset(columns, 0, width * sizeof *columns);
    for (int row = 0; row < height; row++) {
        Column bits[SLOT_CLEAR + 1] = {0};
        for (int slot = 0; slot < PALETTE_MOST; slot++) bits[slot] = (Column)1 << (8 * slot + row);
        const uint8_t *slots = dots_row(dots, (top + row) / scale);
        for (size_t x = 0; x < width; x++) columns[x] |= bits[slots[x]];
    }
}

// The slot whose rows change most often along the band, and so the dearest to draw.
static int busiest_slot(const Column *columns, int width) {
    int changes[PALETTE_MOST] = {0}, busiest = 0;
    Column before = 0;
    for (int x = 0; x < width; before = columns[x++]) {
        if (columns[x] == before) continue;
        for (int slot = 0; slot < PALETTE_MOST; slot++)
            changes[slot] += rows_of(columns[x] ^ before, slot) != 0;
    }
    for (int slot = 1; slot < PALETTE_MOST; slot++)
        if (changes[slot] > changes[busiest]) busiest = slot;
    return busiest;
}

static inline char *put_run(char *end, int rows, int count) {
    if (count >= REPEAT_LEAST) {
        *end++ = '!';
        end = spell_decimal(end, (uint32_t)count);
        count = 1;
    }
    memset(end, SIXEL_BASE + rows, REPEAT_LEAST);
    return end + count;
}

static char *put_slot(char *end, int slot) {
    *end++ = '#';
    *end++ = (char)('0' + slot);
    return end;
}

static char *put_pass(char *end, const Column *columns, int width, int scale, int slot) {
    const Column mask = (Column)0xff << 8 * slot;
    while (!(columns[width - 1] & mask)) width--;
    end = put_slot(end, slot);
    for (int x = 0; x < width;) {
        const int first = x++;
        while (x < width && !((columns[x] ^ columns[first]) & mask)) x++;
        end = put_run(end, rows_of(columns[first], slot), (x - first) * scale);
    }
    return end;
}

static void append_band(const Column *columns, const Dots *dots, int scale, int height,
                        Buffer *out) {
    const size_t pass_most = (size_t)dots->width * (size_t)scale + sizeof "$#0" + REPEAT_LEAST;
    char *const start = buffer_reserve(out, PALETTE_MOST * pass_most);
    if (!start) return;
    char *end = start;
    // With nothing clear, one slot can flood the band in a single run, and be drawn over.
    const int flood = dots->has_clear ? NO_SLOT : busiest_slot(columns, dots->width);
    if (flood != NO_SLOT)
        end = put_run(put_slot(end, flood), (1 << height) - 1, dots->width * scale);
    Column used = 0;
    for (int x = 0; x < dots->width; x++) used |= columns[x];
    for (int slot = 0; slot < PALETTE_MOST; slot++) {
        if (slot == flood || !rows_of(used, slot)) continue;
        if (end > start) *end++ = '$';
        end = put_pass(end, columns, dots->width, scale, slot);
    }
    out->size += (size_t)(end - start);
}

static int percent(uint8_t level) {
    return (level * 100 + UINT8_MAX / 2) / UINT8_MAX;
}

void sixel_encode(const Dots *dots, const Palette *palette, int scale, Buffer *out) {
    Column *columns = malloc((size_t)dots->width * sizeof *columns);
    if (!columns) {
        out->failed = true;
        return;
    }
    // The second parameter keeps what is not drawn; the raster attributes ask for square pixels.
    const int height = dots->height * scale;
    buffer_printf(out, "\x1bP0;1;0q\"1;1;%d;%d", dots->width * scale, height);
    for (int slot = 0; slot < palette->count; slot++) {
        const Srgb color = palette->colors[slot];
        buffer_printf(out, "#%d;2;%d;%d;%d", slot, percent(color.r), percent(color.g),
                      percent(color.b));
    }
    for (int top = 0; top < height; top += BAND_HEIGHT) {
        const int band_height = height - top < BAND_HEIGHT ? height - top : BAND_HEIGHT;
        if (top > 0) buffer_append_text(out, "-");
        gather_band(dots, scale, top, band_height, columns);
        append_band(columns, dots, scale, band_height, out);
    }
    buffer_append_text(out, "\x1b\\");
    free(columns);
}

bool sixel_write(Encoder *encoder, const Art *art, Buffer *out, Error *error) {
    (void)error;
    sixel_encode(art->dots, art->palette, encoder->encoding.scale, out);
    return true;
}
