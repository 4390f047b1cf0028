#include "dither/span.h"

#include "dither/rule.h"
#include "simd/maths.h"

#define EACH(index, count) _Pragma("GCC unroll 8") for (int index = 0; index < (count); index++)

// What rounding leaves of odds that should be 0.
static const float NEGLIGIBLE = 4e-5F;
static const float LIKELY = 0.01F;

INLINE Floats apply(const Affine *function, const Floats rgb[3]) {
    return function->offset + function->slope.x * rgb[0] +
           (function->slope.y * rgb[1] + function->slope.z * rgb[2]);
}

// The light that the dots should average to, in the terms of Map.lights.
INLINE void load_light(const Pass *pass, int x, int y, Floats light[3]) {
    const size_t at = film_index(pass->film, x, y);
    const float gamma = pass->settings->gamma;
    Floats rgb[3];
    EACH(i, 3) rgb[i] = clamp(load(pass->film->channels[i] + at), 0, 1);
    if (gamma != 1) EACH(i, 3) rgb[i] = power(rgb[i], splat(1 / gamma));
    EACH(i, 3) light[i] = rgb[i];
    if (pass->map->kind != MAP_CHANNELS) EACH(i, 3) light[i] = apply(&pass->map->stretch[i], rgb);
}

// One u picks a corner if it is below the channels that are on, and not below those that are off.
INLINE void channel_odds(const Floats rgb[3], Floats odds[PALETTE_MOST]) {
    static const int bits[3] = {CORNER_RED, CORNER_GREEN, CORNER_BLUE};
    EACH(corner, PALETTE_MOST) {
        Floats below = splat(1), from = splat(0);
        EACH(i, 3) {
            if (corner & bits[i])
                below = least(below, rgb[i]);
            else
                from = most(from, rgb[i]);
        }
        odds[corner] = most(below - from, splat(0));
    }
}

// A grey is shared between the two ranks around it.
INLINE void ramp_odds(const Map *map, Floats grey, Floats odds[PALETTE_MOST]) {
    Floats reached = splat(1);
    EACH(rank, PALETTE_MOST) {
        Floats passed = {0};
        if (rank + 1 < int_min(map->count, PALETTE_MOST)) {
            const float low = map->lights[rank].g, high = map->lights[rank + 1].g;
            passed = clamp((grey - low) / (high - low), 0, 1);
        }
        odds[rank] = reached - passed;
        reached = passed;
    }
}

// Tries regions until each lane lies in one. Should rounding leave a gap, the nearest serves.
INLINE void mix_odds(Reader *reader, const Floats light[3], Floats odds[PALETTE_MOST]) {
    const Mix *mix = &reader->pass->map->mix;
    Floats best = splat(-INFINITY);
    EACH(rank, PALETTE_MOST) odds[rank] = splat(0);
    for (int tried = 0; tried < mix->count && any(less(best, splat(-NEGLIGIBLE))); tried++) {
        const uint8_t number = reader->recent[tried];
        const MixRegion *region = &mix->regions[number];
        Floats bounds[PALETTE_MOST], inside = splat(0);
        EACH(rank, PALETTE_MOST) {
            bounds[rank] = apply(&region->bounds[rank], light);
            inside = least(inside, bounds[rank]);
        }
        const Mask is_better = less(best, least(inside, splat(-NEGLIGIBLE)));
        best = most(best, inside);
        EACH(rank, PALETTE_MOST) {
            const Floats share = bounds[rank] * (float)(region->members >> rank & 1);
            odds[rank] = pick(is_better, share, odds[rank]);
        }
        if (tried > 0 && any(is_better & at_most(splat(-NEGLIGIBLE), inside))) {
            memmove(reader->recent + 1, reader->recent, (size_t)tried);
            reader->recent[0] = number;
        }
    }
    EACH(rank, PALETTE_MOST)
    odds[rank] = pick(less(odds[rank], splat(NEGLIGIBLE)), splat(0), odds[rank]);
}

INLINE void find_odds(Reader *reader, const Floats light[3], Floats odds[PALETTE_MOST]) {
    switch (reader->pass->map->kind) {
    case MAP_RAMP: ramp_odds(reader->pass->map, light[1], odds); break;
    case MAP_MIX: mix_odds(reader, light, odds); break;
    default: channel_odds(light, odds);
    }
}

INLINE Ints nearest_rank(const Map *map, const Floats light[3]) {
    Ints nearest = {0};
    Floats shortest = splat(INFINITY);
    for (int rank = 0; rank < map->count; rank++) {
        const Rgb own = map->lights[rank];
        const Floats r = light[0] - own.r, g = light[1] - own.g, b = light[2] - own.b;
        const Floats distance = r * r + g * g + b * b;
        nearest = pick_ints(less(distance, shortest), splat_int(rank), nearest);
        shortest = least(distance, shortest);
    }
    return nearest;
}

// Under MAP_CHANNELS, and without a dither, `odds` is not read.
INLINE Ints draw(const Pass *pass, int x, int y, const Floats light[3], const Floats *odds) {
    Floats u[3] = {splat(0.5F), splat(0.5F), splat(0.5F)};
    const bool is_dithered = pass->settings->kind != DITHER_NONE;
    if (is_dithered) thresholds_at(&pass->dots, x, y, u);
    if (pass->map->kind == MAP_CHANNELS) return corner_drawn(u, light);
    return is_dithered ? rank_drawn(u[0], odds) : nearest_rank(pass->map, light);
}

INLINE Ints clear_uncovered(const Film *film, int x, int y, Ints drawn) {
    if (!film->cover) return drawn;
    const Floats cover = load(film->cover + film_index(film, x, y));
    return pick_ints(less(cover, splat(0.5F)), splat_int(SLOT_CLEAR), drawn);
}

void KERNEL(span_draw)(Reader *reader, int y, uint8_t *restrict slots) {
    const Pass *pass = reader->pass;
    const bool needs_odds = pass->map->kind != MAP_CHANNELS && pass->settings->kind != DITHER_NONE;
    int32_t packed_slots = 0;
    EACH(rank, PALETTE_MOST) packed_slots |= (pass->map->slots[rank] & 7) << 4 * rank;
    for (int x = 0; x < pass->film->width; x += LANES) {
        Floats light[3], odds[PALETTE_MOST] = {{0}};
        load_light(pass, x, y, light);
        if (needs_odds) find_odds(reader, light, odds);
        const Ints drawn = packed_slots >> 4 * draw(pass, x, y, light, odds) & 7;
        store_bytes(slots + x, clear_uncovered(pass->film, x, y, drawn));
    }
}

void KERNEL(span_read)(Reader *reader, int x, int y, Span *restrict span) {
    const Pass *pass = reader->pass;
    for (int i = 0; i < SPAN_MOST && x < pass->film->width; i += LANES, x += LANES) {
        Floats light[3], odds[PALETTE_MOST];
        load_light(pass, x, y, light);
        find_odds(reader, light, odds);
        Ints likely = {0};
        EACH(rank, PALETTE_MOST) {
            store(&span->odds[rank][i], odds[rank]);
            likely = pick_ints(less(splat(LIKELY), odds[rank]), likely | 1 << rank, likely);
        }
        store_bytes(span->likely + i, likely);
        const Ints drawn = draw(pass, x, y, light, odds);
        store_bytes(span->ranks + i, clear_uncovered(pass->film, x, y, drawn));
    }
}
