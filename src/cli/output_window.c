#include "cli/output_window.h"

#include "image/draw.h"
#include "term/graphics.h"

// For a terminal that won't tell: small, so that the picture errs toward fitting.
enum { GUESSED_CELL_WIDTH = 8, GUESSED_CELL_HEIGHT = 16, SIXEL_BAND = 6 };

static int first_known(int best, int next, int last) {
    return best > 0 ? best : next > 0 ? next : last;
}

static bool refuse(Format format, const TermGraphics *graphics, const TermAbilities *abilities,
                   Error *error) {
    const char *advice = graphics->sixel             ? "try -f sixel"
                         : graphics->kitty           ? "try -f kitty"
                         : abilities->is_multiplexer ? "try outside tmux or screen, or -f ansi"
                                                     : "try -f ansi, or -o picture.png";
    return error_set(error, "this terminal %s %s pictures; %s",
                     graphics->answered ? "can't show" : "does not say that it can show",
                     names_at(format_names(), (int)format), advice);
}

static void shrink(Settings *settings, int most_width, int most_height) {
    const bool is_drawn = settings->product == PRODUCT_DRAWN_CELLS;
    const int unit_width =
        settings->scale * (is_drawn ? draw_cell_width(settings->cell_aspect) : 1);
    const int unit_height = settings->scale * (is_drawn ? GLYPH_HEIGHT : 1);
    const int across = int_max(most_width / unit_width, 1);
    const int down = int_max(most_height / unit_height, 1);
    if (settings->width > across) {
        settings->height = int_max(settings->height * across / settings->width, 1);
        settings->width = across;
    }
    if (settings->height > down) {
        settings->width = int_max(settings->width * down / settings->height, 1);
        settings->height = down;
    }
}

bool output_window_fit(int descriptor, Settings *settings, int *cell_height, Error *error) {
    const TermAbilities abilities = term_abilities();
    const TermGraphics graphics = term_graphics_ask(descriptor, &abilities);
    const bool is_sixel = settings->format == FORMAT_SIXEL;
    if (!(is_sixel ? graphics.sixel : graphics.kitty))
        return refuse(settings->format, &graphics, &abilities, error);
    const TermSize size = term_size(descriptor);
    *cell_height = first_known(size.cell_height, graphics.cell_height, GUESSED_CELL_HEIGHT);
    int width =
        size.columns * first_known(size.cell_width, graphics.cell_width, GUESSED_CELL_WIDTH);
    int height = (size.rows - 1) * *cell_height;
    if (is_sixel) {
        width = int_min(width, first_known(graphics.sixel_most_width, 0, width));
        height = int_min(height, first_known(graphics.sixel_most_height, 0, height));
        height -= height % SIXEL_BAND;
    }
    shrink(settings, width, height);
    return true;
}
