#include "dither/dither.h"

#include "dither/diffuse.h"
#include "dither/fit.h"
#include "dither/mode.h"
#include "dither/search.h"

#include <stdlib.h>

// A task takes whole rows, and about this many dots.
enum { TASK_DOTS = 8192 };

struct Dither {
    Isa isa;
    Pool *pool;
    BayerTile bayer;
    Buffer scratch;
    Palette mapped_palette; // what `map` was prepared for
    MapKind mapped_kind;
    Map map;
};

// Rows of dots or of cells, to share out.
typedef struct {
    const Pass *pass;
    int rows, rows_per_task;
    Dots *dots;
    Cells *cells;
} Job;

Names dither_names(void) {
    static const char *const names[DITHER_COUNT] = {"blue", "n88", "bayer", "diffuse", "none"};
    return NAMES(names);
}

Names map_names(void) {
    static const char *const names[MAP_COUNT] = {"auto", "channels", "mix", "ramp"};
    return NAMES(names);
}

Dither *dither_create(Isa isa, Pool *pool) {
    Dither *dither = calloc(1, sizeof *dither);
    if (!dither) return NULL;
    dither->isa = isa;
    dither->pool = pool;
    thresholds_make_bayer(&dither->bayer);
    return dither;
}

void dither_free(Dither *dither) {
    if (dither) buffer_free(&dither->scratch);
    free(dither);
}

static const Map *map_for(Dither *dither, MapKind kind, const Palette *palette) {
    const Palette *last = &dither->mapped_palette;
    if (kind != dither->mapped_kind || palette->count != last->count ||
        memcmp(palette->colors, last->colors, (size_t)palette->count * sizeof(Srgb)) != 0) {
        map_prepare(&dither->map, kind, palette);
        dither->mapped_kind = kind;
        dither->mapped_palette = *palette;
    }
    return &dither->map;
}

static Pass start_pass(Dither *dither, const DitherSettings *settings, const Palette *palette,
                       const Film *film, bool has_tall_dots) {
    return (Pass){.film = film,
                  .map = map_for(dither, settings->map, palette),
                  .settings = settings,
                  .dots = thresholds_for(settings, &dither->bayer, LAYER_DOTS, has_tall_dots),
                  .cells = thresholds_for(settings, &dither->bayer, LAYER_CELLS, true),
                  .isa = dither->isa};
}

static void run_task(void *context, uint32_t index, int worker) {
    (void)worker;
    const Job *job = context;
    Reader reader = reader_start(job->pass);
    const int first = (int)index * job->rows_per_task;
    for (int row = first; row < int_min(first + job->rows_per_task, job->rows); row++)
        if (job->dots)
            KERNEL_FOR(job->pass->isa, span_draw)(&reader, row, dots_row(job->dots, row));
        else
            fit_row(&reader, row, job->cells);
}

static void run_job(Pool *pool, Job job, int dots_per_row) {
    job.rows_per_task = 1 + TASK_DOTS / dots_per_row;
    pool_run(pool, (uint32_t)((job.rows - 1) / job.rows_per_task + 1), run_task, &job);
}

bool dither_dots(Dither *dither, const DitherSettings *settings, const Palette *palette,
                 const Film *film, Dots *dots, Error *error) {
    if (!dots_resize(dots, film->width, film->height, error)) return false;
    dots->has_clear = film->cover != NULL;
    const Pass pass = start_pass(dither, settings, palette, film, false);
    if (settings->kind == DITHER_DIFFUSE) return diffuse_dots(&pass, &dither->scratch, dots, error);
    run_job(dither->pool, (Job){.pass = &pass, .rows = dots->height, .dots = dots}, film->width);
    return true;
}

bool dither_cells(Dither *dither, const DitherSettings *settings, const Palette *palette,
                  const Film *film, Cells *cells, Error *error) {
    const Mode *mode = mode_for(settings);
    const CellGrid grid = mode->grid;
    if (!cells_resize(cells, film->width / grid.across, film->height / grid.down, error))
        return false;
    const Pass pass = start_pass(dither, settings, palette, film, mode_has_tall_dots(mode));
    run_job(dither->pool, (Job){.pass = &pass, .rows = cells->rows, .cells = cells},
            film->width * grid.down);
    return settings->kind != DITHER_DIFFUSE ||
           search_cells(&pass, dither->pool, &dither->scratch, cells, error);
}
