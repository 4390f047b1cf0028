#include "viewer/display.h"

#include "encode/kitty.h"
#include "encode/sixel.h"

#include <string.h>

enum { KITTY_PICTURE = 8801 };

static const Cell BLANK = {GLYPH_SPACE, SLOT_CLEAR, SLOT_CLEAR};

void display_forget(Display *display) {
    display->is_known = false;
}

static bool has_style(const Display *display, const AnsiStyle *style) {
    const Palette *own = &display->palette, *other = style->palette;
    return display->style.color == style->color && display->style.only_ascii == style->only_ascii &&
           own->count == other->count && own->is_terminal == other->is_terminal &&
           memcmp(own->colors, other->colors, (size_t)own->count * sizeof *own->colors) == 0;
}

static bool keep_cells(Display *display, const Cells *cells, AnsiStyle style, Error *error) {
    if (!has_style(display, &style)) display->shown.rows = 0;
    display->palette = *style.palette;
    display->style = style;
    display->style.palette = &display->palette;
    if (!cells_resize(&display->cells, cells->columns, cells->rows, error)) return false;
    memcpy(display->cells.cells, cells->cells,
           (size_t)cells->columns * (size_t)cells->rows * sizeof *cells->cells);
    return true;
}

static bool keep_pixels(Display *display, const FrameResult *result, int scale, Error *error) {
    display->pixels.size = 0;
    display->has_holes = result->dots->has_clear;
    if (display->format == FORMAT_KITTY)
        kitty_encode(result->dots, &result->palette, scale, KITTY_PICTURE, &display->pixels);
    else
        sixel_encode(result->dots, &result->palette, scale, &display->pixels);
    return !display->pixels.failed || error_out_of_memory(error);
}

bool display_set_picture(Display *display, const Settings *settings, const FrameResult *result,
                         int cell_width, int cell_height, Error *error) {
    const bool is_text = settings->format == FORMAT_ANSI;
    const int scale = settings->scale;
    const int columns =
        is_text ? result->cells->columns : int_divide_up(result->dots->width * scale, cell_width);
    const int rows =
        is_text ? result->cells->rows : int_divide_up(result->dots->height * scale, cell_height);
    const bool has_moved = columns != display->columns || rows != display->rows;
    if (settings->format != display->format || (has_moved && !is_text)) display_forget(display);
    // A terminal may have given unknown glyphs the wrong width, so none may outlast its mode.
    if (settings_cell_mode(settings) != display->mode) display->shown.rows = 0;
    display->mode = settings_cell_mode(settings);
    display->format = settings->format;
    display->columns = columns;
    display->rows = rows;
    display->is_new = true;
    return is_text ? keep_cells(display, result->cells, export_ansi_style(settings, result), error)
                   : keep_pixels(display, result, scale, error);
}

static int free_rows(Layout layout) {
    return layout.rows - layout.has_status;
}

static Area picture_area(const Display *display) {
    const int columns = int_min(display->columns, display->layout.columns);
    const int rows = int_min(display->rows, free_rows(display->layout));
    return (Area){(display->layout.columns - columns) / 2, (free_rows(display->layout) - rows) / 2,
                  columns, rows};
}

static void blank(Cells *cells, Area area) {
    for (int y = area.top; y < area.top + area.rows; y++)
        for (int x = area.left; x < area.left + area.columns; x++) cells_row(cells, y)[x] = BLANK;
}

// The cells under the panel of keys stay blank, so they never change and are never sent again.
static void update_cells(Display *display, Buffer *out) {
    const int columns = display->layout.columns, rows = free_rows(display->layout);
    Cells *screen = &display->screen;
    Error error;
    out->failed |= !cells_resize(screen, columns, rows, &error);
    if (out->failed) return;
    const Area area = picture_area(display);
    if (area.columns < columns || area.rows < rows) blank(screen, (Area){0, 0, columns, rows});
    for (int y = 0; y < area.rows; y++)
        memcpy(cells_row(screen, area.top + y) + area.left, cells_row(&display->cells, y),
               (size_t)area.columns * sizeof(Cell));
    if (display->layout.has_help) blank(screen, overlay_help_area(columns, rows));
    ansi_update(&display->shown, screen, &display->style, out);
}

static void update_pixels(Display *display, Buffer *out) {
    const Area area = picture_area(display);
    // A picture made for a larger window would scroll this one. Another is on its way.
    if (area.rows < display->rows || area.columns < display->columns) return;
    if (display->has_holes && display->format == FORMAT_SIXEL) {
        buffer_append_text(out, "\033[J");
        display->shown_status.size = 0;
    }
    buffer_printf(out, "\033[%d;%dH", area.top + 1, area.left + 1);
    buffer_append(out, display->pixels.bytes, display->pixels.size);
    display->shows_kitty = display->format == FORMAT_KITTY;
}

static void update_status(Display *display, const Status *status, Buffer *out) {
    Buffer *line = &display->status, *shown = &display->shown_status;
    line->size = 0;
    buffer_printf(line, "\033[%dH", display->layout.rows);
    overlay_status(status, display->layout.columns, display->locale, line);
    if (strcmp(buffer_text(line), buffer_text(shown)) == 0) return;
    buffer_append(out, line->bytes, line->size);
    shown->size = 0;
    buffer_append(shown, line->bytes, line->size);
}

static void clear_screen(Display *display, Buffer *out) {
    if (display->shows_kitty) kitty_encode_removal(KITTY_PICTURE, out);
    buffer_append_text(out, "\033[0m\033[J");
    display->shows_kitty = false;
    display->shown.rows = 0;
    display->shown_status.size = 0;
    display->is_known = display->is_new = true;
}

static bool same_layout(Layout a, Layout b) {
    return a.columns == b.columns && a.rows == b.rows && a.has_status == b.has_status &&
           a.has_help == b.has_help;
}

void display_update(Display *display, Layout layout, const Status *status, Buffer *out) {
    if (!same_layout(layout, display->layout)) display_forget(display);
    display->layout = layout;
    const size_t before = out->size;
    buffer_append_text(out, "\033[H");
    const size_t start = out->size;

    const bool is_text = display->format == FORMAT_ANSI && display->columns > 0;
    const bool wipes_help = !display->is_known || (is_text && display->shown.rows == 0);
    if (!display->is_known) clear_screen(display, out);
    if (display->is_new && is_text) update_cells(display, out);
    if (display->is_new && display->format != FORMAT_ANSI && !layout.has_help)
        update_pixels(display, out);
    display->is_new = false;
    if (layout.has_help && wipes_help)
        overlay_help(layout.columns, free_rows(layout), display->locale, out);
    if (layout.has_status) update_status(display, status, out);

    if (out->size == start) out->size = before;
}

void display_free(Display *display) {
    cells_free(&display->cells);
    cells_free(&display->screen);
    cells_free(&display->shown);
    buffer_free(&display->pixels);
    buffer_free(&display->status);
    buffer_free(&display->shown_status);
}
