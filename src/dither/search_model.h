// What the search for cells (dither/search.h) works out once for a cell mode: how the eye couples
// dots, and the glyphs to choose from.
//
// The error to lessen is the sum, over all pairs of dots, of the product of their errors times
// their coupling. That is the squared error after a blur.
#pragma once

#include "dither/mode.h"

enum {
    BLUR_SHAPE, // narrow
    BLUR_TONE,  // wide
    BLUR_COUNT,
    BLUR_MOST_REACH = 12,
    MOST_CHOICES = 1 << MODE_MOST_DOTS
};

// A bell along one axis.
typedef struct {
    int reach;
    float weights[BLUR_MOST_REACH + 1]; // by distance in dots
} Taps;

// Glyphs, by number. Each group is padded to whole vectors by repeating its last.
typedef struct {
    int everyday_count; // the others suit only outlines
    int count;
    Glyph glyphs[MOST_CHOICES];
    bool is_reversed[MOST_CHOICES];             // the darker colour is the ink
    float covers[MODE_MOST_DOTS][MOST_CHOICES]; // the lighter colour's share of each dot
    float energies[MOST_CHOICES];               // the error of the covers alone
} Choices;

typedef struct {
    Taps across[BLUR_COUNT], down[BLUR_COUNT];
    float grain; // a dot's further coupling with itself: what the eye sees from close by
    float couplings[MODE_MOST_DOTS][MODE_MOST_DOTS]; // in all, between the dots of one cell
    float coupling_sums[MODE_MOST_DOTS], coupling_total;
    Choices choices;
} SearchModel;

void search_model_make(SearchModel *model, const Mode *mode, bool may_reverse);

// With two colours, a cell's cost is linear in a glyph's covers and in its energy.
typedef struct {
    float blank, per_energy, per_cover[MODE_MOST_DOTS];
} Prices;

// The cheapest of the first `count` choices, if it costs less than `*least_cost`, which it then
// lowers. Otherwise -1.
typedef int SearchCheapest(const Choices *choices, int count, int dots, const Prices *prices,
                           float *least_cost);
KERNEL_DECLARE(SearchCheapest, search_cheapest);
