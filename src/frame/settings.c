#include "frame/settings.h"

enum { SOFT_LIGHT_SAMPLES = 64, CELL_SAMPLES = 4 };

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

ColorMode settings_best_color(const Settings *settings) {
    return settings->color == COLOR_AUTO ? settings->device.best_color : settings->color;
}

CellMode settings_cell_mode(const Settings *settings) {
    if (settings->dither.cells != CELLS_AUTO) return settings->dither.cells;
    const Repertoire repertoire = settings->device.repertoire;
    if (repertoire == REPERTOIRE_ASCII)
        return settings_best_color(settings) == COLOR_NONE ? CELLS_ASCII : CELLS_FULL;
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
    if (shade == SHADE_PATH || shade == SHADE_AO) return SOFT_LIGHT_SAMPLES;
    return settings_are_in_cells(settings) ? CELL_SAMPLES : 1;
}
