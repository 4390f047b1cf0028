#include "load/palette_colors.h"

#include "image/oklab.h"

#include <stdlib.h>

// Black and white mix to every grey, but a missing hue is lost.
static const float HUE_WEIGHT = 3;

typedef struct {
    Vec place;      // in Oklab
    float distance; // to the nearest chosen colour
    bool is_chosen;
} Candidate;

bool palette_colors_add(PaletteColors *colors, Srgb color, uint8_t alpha, Error *error) {
    if (!colors->seen && !(colors->seen = calloc(1 << 24 >> 3, 1)))
        return error_out_of_memory(error);
    uint8_t *seen = &colors->seen[color.r << 13 | color.g << 5 | color.b >> 3];
    const uint8_t bit = (uint8_t)(1 << color.b % 8);
    if (alpha == 0 || *seen & bit) return true;
    *seen |= bit;
    if (colors->list.count == PALETTE_MOST_IN_FILE)
        return error_set(error, "%s: more than the limit of %d different colours", colors->name,
                         PALETTE_MOST_IN_FILE);
    return array_push(&colors->list, color) || error_out_of_memory(error);
}

// The darkest, then the lightest, then whichever is farthest from all those chosen (Gonzalez,
// 1985). A dither can mix what lies between colours but nothing beyond them, so outliers matter.
static float merit(const Candidate *candidate, int round) {
    return round == 0 ? -candidate->place.x : round == 1 ? candidate->place.x : candidate->distance;
}

static void choose_next(Candidate *candidates, size_t count, int round) {
    Candidate *best = candidates;
    for (Candidate *next = candidates; next < candidates + count; next++)
        if (best->is_chosen || (!next->is_chosen && merit(next, round) > merit(best, round)))
            best = next;
    best->is_chosen = true;
    for (Candidate *other = candidates; other < candidates + count; other++)
        other->distance =
            float_min(other->distance, vec_length(vec_sub(other->place, best->place)));
}

bool palette_colors_choose(const PaletteColors *colors, Palette *palette, Warnings *warnings,
                           Error *error) {
    const size_t count = colors->list.count;
    if (count < 2)
        return error_set(error, "%s: the palette has %s, and needs at least two", colors->name,
                         count ? "only one colour" : "no colours");
    Candidate *candidates = calloc(count, sizeof *candidates);
    if (!candidates) return error_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        const Vec place = oklab_from_srgb(colors->list.items[i]);
        candidates[i] =
            (Candidate){{place.x, HUE_WEIGHT * place.y, HUE_WEIGHT * place.z}, INFINITY, false};
    }
    for (int round = 0; round < PALETTE_MOST; round++) choose_next(candidates, count, round);
    *palette = (Palette){0};
    for (size_t i = 0; i < count; i++)
        if (candidates[i].is_chosen) palette->colors[palette->count++] = colors->list.items[i];
    free(candidates);
    if (count > PALETTE_MOST)
        warnings_add(warnings, "%s: using the %d of its %zu colours that cover it best",
                     colors->name, PALETTE_MOST, count);
    return true;
}

void palette_colors_free(PaletteColors *colors) {
    free(colors->list.items);
    free(colors->seen);
}
