// Each sweep gives every cell the glyph and colours that do best with the others as they stand.
// At first the others count as perfect, so the first sweep passes errors on as diffusion does.
#include "dither/search.h"

#include "dither/search_model.h"
#include "image/oklab.h"

#include <stdlib.h>

enum { SWEEPS = 6 };

// A faint tone never pays for a whole dot at once. This much of what is missing is carried from
// sweep to sweep, until it does.
static const float DEBT_RATE = 0.4F;
// What it costs to paint over a dot that is sure of its colour. It keeps outlines clean.
static const float TRESPASS = 1;
// Where there are shades, other glyphs would turn a flat area into holes and stripes. They serve
// where dots differ by this share of the pair's contrast, and where the film is too faint to shade.
static const float OUTLINE = 0.1F, FAINT = 0.08F;

// A colour in the terms of oklab_near_grey, then 0. Outside a kernel, vectors have four lanes.
typedef Floats Seen;

typedef struct {
    Seen debt;
    float brightness; // the odds of anything but the darkest colour
    float contrast;   // the largest squared difference between two dots
    uint8_t ranks;    // those that its dots have odds of
    uint8_t likely[MODE_MOST_DOTS], likely_somewhere;
} Site;

typedef struct {
    Seen wanted, error;
} Dot;

typedef struct {
    const Map *map;
    const Mode *mode;
    Cells *cells;
    int width, height; // in dots
    SearchModel model;
    Seen colors[PALETTE_MOST];
    Site *sites;
    Dot *dots;
    // The errors around the row of cells in hand, blurred down but not yet across.
    Seen *blurred[BLUR_COUNT][MODE_MOST_ROWS];
} Search;

// A cell as it is visited. Its cost is 2 pull . colour + the colours' couplings, over its dots.
typedef struct {
    Site *site;
    Dot *dots[MODE_MOST_DOTS];
    Seen pulls[MODE_MOST_DOTS];
} Visit;

typedef struct {
    float cost;
    int choice, dark, light;
} Candidate;

static float inner(Seen a, Seen b) {
    const Seen product = a * b;
    return product[0] + product[1] + product[2];
}

static float distance_squared(Seen a, Seen b) {
    return inner(a - b, a - b);
}

static bool is_single(unsigned ranks) {
    return (ranks & (ranks - 1)) == 0;
}

static Site *site_at(const Search *search, int column, int row) {
    return &search->sites[(size_t)row * (size_t)search->cells->columns + (size_t)column];
}

static Dot *dot_at(const Search *search, int x, int y) {
    return &search->dots[(size_t)y * (size_t)search->width + (size_t)x];
}

static void find_dots(const Search *search, int column, int row, Dot **dots) {
    const CellGrid grid = search->mode->grid;
    for (int down = 0; down < grid.down; down++)
        for (int across = 0; across < grid.across; across++)
            *dots++ = dot_at(search, column * grid.across + across, row * grid.down + down);
}

// Setting up

// The cell's dots begin at `x` of the spans.
static void set_up_site(const Search *search, const Span *spans, int x, int column, int row) {
    const int count = mode_dots(search->mode), across = search->mode->grid.across;
    Site *site = site_at(search, column, row);
    Dot *dots[MODE_MOST_DOTS];
    find_dots(search, column, row, dots);
    for (int i = 0; i < count; i++) {
        const Span *span = &spans[i / across];
        const int at = x + i % across;
        for (int rank = 0; rank < search->map->count; rank++) {
            dots[i]->wanted += search->colors[rank] * span->odds[rank][at];
            site->ranks |= (uint8_t)((span->odds[rank][at] > 0) << rank);
        }
        site->likely[i] = span->likely[at];
        site->likely_somewhere |= span->likely[at];
        site->brightness += (1 - span->odds[0][at]) / (float)count;
        for (int j = 0; j < i; j++)
            site->contrast =
                float_max(site->contrast, distance_squared(dots[i]->wanted, dots[j]->wanted));
    }
}

static void set_up_sites(const Search *search, const Pass *pass) {
    Reader reader = reader_start(pass);
    Span spans[MODE_MOST_ROWS];
    for (int row = 0; row < search->cells->rows; row++)
        for (int column = 0; column < search->cells->columns; column++) {
            const int x = reader_reach_cell(&reader, search->mode->grid, column, row, spans);
            set_up_site(search, spans, x, column, row);
        }
}

static bool set_up_memory(Search *search, Buffer *scratch) {
    const size_t sites = (size_t)search->cells->columns * (size_t)search->cells->rows;
    const size_t dots = (size_t)search->width * (size_t)search->height;
    const size_t line = (size_t)search->width + 2 * (size_t)BLUR_MOST_REACH;
    const size_t size = sites * sizeof(Site) + dots * sizeof(Dot) +
                        line * BLUR_COUNT * MODE_MOST_ROWS * sizeof(Seen);
    void *memory = buffer_reserve(scratch, size);
    if (!memory) return false;
    search->sites = memset(memory, 0, size);
    search->dots = (void *)(search->sites + sites);
    Seen *lines = (void *)(search->dots + dots);
    for (int blur = 0; blur < BLUR_COUNT; blur++)
        for (int down = 0; down < MODE_MOST_ROWS; down++, lines += line)
            search->blurred[blur][down] = lines + BLUR_MOST_REACH;
    return true;
}

// Blurring

static void blur_down(const Search *search, const Taps *taps, int y, Seen *line) {
    const int first = int_max(y - taps->reach, 0),
              last = int_min(y + taps->reach, search->height - 1);
    const int width = search->width;
    memset(line, 0, (size_t)width * sizeof *line);
    for (int other = first; other <= last; other++) {
        const Dot *dots = dot_at(search, 0, other);
        const float weight = taps->weights[abs(other - y)];
        for (int x = 0; x < width; x++) line[x] += dots[x].error * weight;
    }
}

static Seen blur_across(const Taps *taps, const Seen *center) {
    Seen sum = center[0] * taps->weights[0];
    for (int i = 1; i <= taps->reach; i++) sum += (center[-i] + center[i]) * taps->weights[i];
    return sum;
}

// Choosing

static void find_pulls(const Search *search, Visit *visit, int column) {
    const SearchModel *model = &search->model;
    const int count = mode_dots(search->mode), across = search->mode->grid.across;
    Seen tone = {0};
    for (int i = 0; i < count; i++) {
        Seen pull = visit->site->debt + visit->dots[i]->error * model->grain;
        for (int blur = 0; blur < BLUR_COUNT; blur++) {
            const Seen *center = &search->blurred[blur][i / across][column * across + i % across];
            const Seen blurred = blur_across(&model->across[blur], center);
            pull += blurred;
            if (blur == BLUR_TONE) tone += blurred;
        }
        for (int j = 0; j < count; j++)
            pull -= (visit->dots[j]->wanted + visit->dots[j]->error) * model->couplings[i][j];
        visit->pulls[i] = pull;
    }
    visit->site->debt += tone * (DEBT_RATE / (float)count);
}

static float trespass(const Search *search, const Visit *visit, int dot, int rank) {
    const unsigned likely = visit->site->likely[dot];
    if (!is_single(likely) || is_single(visit->site->likely_somewhere)) return 0;
    return TRESPASS * distance_squared(search->colors[rank], search->colors[__builtin_ctz(likely)]);
}

// With two colours, the cost is linear in a glyph's covers, plus its energy times their contrast.
static void try_pair(const Search *search, const Visit *visit, int dark, int light,
                     Candidate *best) {
    const SearchModel *model = &search->model;
    const Choices *choices = &model->choices;
    const int count = mode_dots(search->mode);
    const Seen paper = search->colors[dark], step = search->colors[light] - paper;
    const float contrast = inner(step, step);
    float blank = model->coupling_total * inner(paper, paper), rates[MODE_MOST_DOTS];
    for (int i = 0; i < count; i++) {
        blank += 2 * inner(paper, visit->pulls[i]) + trespass(search, visit, i, dark);
        rates[i] = 2 * inner(step, visit->pulls[i] + paper * model->coupling_sums[i]) +
                   trespass(search, visit, i, light) - trespass(search, visit, i, dark);
    }
    const bool is_special = visit->site->contrast > OUTLINE * OUTLINE * contrast ||
                            (search->mode->has_eighths && visit->site->brightness < FAINT);
    for (int first = 0; first < (is_special ? choices->count : choices->everyday_count);
         first += LANES) {
        Floats costs = blank + contrast * load(&choices->energies[first]);
        for (int i = 0; i < count; i++) costs += rates[i] * load(&choices->covers[i][first]);
        FOR_EACH_BIT (lane, mask_bits(less(costs, splat(best->cost))))
            if (costs[lane] < best->cost)
                *best = (Candidate){costs[lane], first + (int)lane, dark, light};
    }
}

static void paint(const Search *search, const Visit *visit, Candidate chosen, int column, int row) {
    const Choices *choices = &search->model.choices;
    const CellGrid grid = search->mode->grid;
    const Seen paper = search->colors[chosen.dark], step = search->colors[chosen.light] - paper;
    for (int i = 0; i < mode_dots(search->mode); i++) {
        Dot *dot = visit->dots[i];
        const Seen error = paper + step * choices->covers[i][chosen.choice] - dot->wanted;
        for (int blur = 0; blur < BLUR_COUNT; blur++)
            for (int down = 0; down < grid.down; down++)
                search->blurred[blur][down][column * grid.across + i % grid.across] +=
                    (error - dot->error) *
                    search->model.down[blur].weights[abs(down - i / grid.across)];
        dot->error = error;
    }
    const Glyph glyph = choices->glyphs[chosen.choice];
    cells_row(search->cells, row)[column] =
        choices->is_reversed[chosen.choice]
            ? mode_cell(search->map, glyph, chosen.dark, chosen.light)
            : mode_cell(search->map, glyph, chosen.light, chosen.dark);
}

// A cell takes only colours that its dots have odds of, so no stray hue appears.
static void visit_cell(const Search *search, int column, int row) {
    Visit visit;
    visit.site = site_at(search, column, row);
    if (is_single(visit.site->ranks) || cells_row(search->cells, row)[column].paper == SLOT_CLEAR)
        return;
    find_dots(search, column, row, visit.dots);
    find_pulls(search, &visit, column);
    const uint32_t papers = search->mode->keeps_paper ? 1 : visit.site->ranks;
    Candidate best = {.cost = INFINITY};
    FOR_EACH_BIT (dark, papers)
        FOR_EACH_BIT (light, visit.site->ranks & ~1U << dark)
            try_pair(search, &visit, (int)dark, (int)light, &best);
    paint(search, &visit, best, column, row);
}

static void sweep(const Search *search) {
    const int rows_of_dots = search->mode->grid.down, columns = search->cells->columns;
    for (int row = 0; row < search->cells->rows; row++) {
        for (int blur = 0; blur < BLUR_COUNT; blur++)
            for (int down = 0; down < rows_of_dots; down++)
                blur_down(search, &search->model.down[blur], row * rows_of_dots + down,
                          search->blurred[blur][down]);
        for (int i = 0; i < columns; i++) visit_cell(search, row % 2 ? columns - 1 - i : i, row);
    }
}

bool search_cells(const Pass *pass, Buffer *scratch, Cells *cells, Error *error) {
    Search search = {.map = pass->map,
                     .mode = mode_for(pass->settings),
                     .cells = cells,
                     .width = pass->film->width,
                     .height = pass->film->height};
    if (!set_up_memory(&search, scratch)) return error_out_of_memory(error);
    search_model_make(&search.model, search.mode, !pass->map->is_two_tone);
    for (int rank = 0; rank < pass->map->count; rank++) {
        const Vec color = oklab_near_grey(pass->map->lights[rank]);
        search.colors[rank] = (Seen){color.x, color.y, color.z};
    }
    set_up_sites(&search, pass);
    for (int i = 0; i < SWEEPS; i++) sweep(&search);
    return true;
}
