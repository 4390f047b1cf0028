#include "frame/settings.h"

#include "encode/ansi.h"
#include "encode/xterm.h"

enum { SOFT_LIGHT_SAMPLES = 64 };

Settings settings_default(void) {
    return (Settings){
        .input = "spheres",
        .format = FORMAT_ANSI,
        .product = PRODUCT_CELLS,
        .width = 80,
        .height = 24,
        .cell_aspect = 0.5F,
        .scale = 1,
        .device = {REPERTOIRE_UNICODE, COLOR_24BIT},
        .dither = {.kind = DITHER_BLUE, .gamma = 1},
        .sampler = SAMPLER_MULTI_JITTERED,
        .bounces = 4,
        .block = 1,
        .shadows = true,
    };
}

bool settings_are_in_cells(const Settings *settings) {
    return settings->product == PRODUCT_CELLS || settings->product == PRODUCT_DRAWN_CELLS;
}

const char *settings_palette_name(const Settings *settings) {
    return settings->palette ? settings->palette : "n88";
}

ColorMode settings_color_mode(const Settings *settings, const Palette *palette) {
    if (settings->color != COLOR_AUTO) return settings->color;
    // Pixels bring their own colours, however few the terminal has for text.
    if (settings->product != PRODUCT_CELLS) return COLOR_24BIT;
    return ansi_color_mode(palette, settings->device.best_color);
}

Palette settings_shown_palette(const Settings *settings, const Palette *palette) {
    switch (settings_color_mode(settings, palette)) {
    case COLOR_NONE: return palette_monochrome();
    case COLOR_8: return palette_for_ansi(palette);
    case COLOR_256: return palette->is_terminal ? *palette : xterm_palette(palette);
    default: return *palette;
    }
}

static bool is_colorless(const Settings *settings) {
    return settings->color == COLOR_NONE ||
           (settings->color == COLOR_AUTO && settings->device.best_color == COLOR_NONE);
}

CellMode settings_cell_mode(const Settings *settings) {
    if (settings->dither.cells != CELLS_AUTO) return settings->dither.cells;
    const Repertoire repertoire = settings->device.repertoire;
    if (repertoire == REPERTOIRE_ASCII) return is_colorless(settings) ? CELLS_ASCII : CELLS_FULL;
    // Only halves give each dot a colour of its own, which the N88 rule needs to be exact.
    if (repertoire == REPERTOIRE_CP437 || settings->dither.kind == DITHER_N88) return CELLS_HALF;
    return CELLS_QUAD;
}

Shade settings_shade(const Settings *settings, const Scene *scene) {
    return settings->has_shade ? settings->shade : scene->shade;
}

int settings_samples(const Settings *settings, const Scene *scene) {
    if (settings->samples > 0) return settings->samples;
    const Shade shade = settings_shade(settings, scene);
    // Cells get one ray too. More would calm a distant checker, but a dot that mixes two surfaces
    // is dithered to one or to a third colour, which frays every outline.
    return shade == SHADE_PATH || shade == SHADE_AO ? SOFT_LIGHT_SAMPLES : 1;
}
