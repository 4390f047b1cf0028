// From a tile's dots to eye rays, and from their colours back to the film.
#include "sample/distribution.h"
#include "trace/shade.h"

// A vector covers a patch four dots wide, since compact bundles of rays stay together longest.
enum {
    PATCH_WIDTH = 4,
    PATCH_HEIGHT = LANES / PATCH_WIDTH,
    PATCHES_ACROSS = TILE_WIDTH / PATCH_WIDTH
};

typedef struct {
    int x, y;
    Vecs colors[PACKET_VECTORS];  // summed over the samples
    Floats cover[PACKET_VECTORS]; // likewise, if the film has a cover
} Tile;

typedef struct {
    Ints x, y;
} Patch;

INLINE Patch patch_of(const Tile *tile, uint32_t vector) {
    return (Patch){(lane_numbers() & (PATCH_WIDTH - 1)) +
                       (tile->x + (int)(vector % PATCHES_ACROSS) * PATCH_WIDTH),
                   (lane_numbers() >> 2) +
                       (tile->y + (int)(vector / PATCHES_ACROSS) * PATCH_HEIGHT)};
}

// `place` runs from (0, 0) at the picture's bottom left to (1, 1).
INLINE void aim_eye_rays(const Lens *lens, const SampleAddress *address, uint32_t vector,
                         Mask lanes, Points place, Packet *packet) {
    const Vecs right = vecs_splat(lens->right), up = vecs_splat(lens->up);
    const Floats x = (place.u - 0.5F) * (2 * lens->half_width),
                 y = (place.v - 0.5F) * (2 * lens->half_height);
    Vecs origin = vecs_splat(lens->eye), direction = vecs_splat(lens->forward);
    if (lens->is_orthographic)
        origin = vecs_step(vecs_step(origin, right, x), up, y);
    else
        direction = vecs_step(vecs_step(direction, right, x), up, y);
    if (address && lens->aperture > 0) {
        const Vecs disc = disc_sample(sampler_point(address, DIMENSION_LENS));
        const Vecs shift =
            vecs_step(vecs_scale(right, disc.x * lens->aperture), up, disc.y * lens->aperture);
        origin = vecs_add(origin, shift);
        direction = vecs_step(direction, shift, splat(-1 / lens->focus));
    }
    packet_aim(packet, vector, lanes, origin, vecs_unit(direction), splat(RAY_ENDLESS));
}

static void aim_tile(Shading *shading, const Tile *tile, int sample, Packet *packet,
                     Points places[PACKET_VECTORS]) {
    const Job *job = shading->job;
    const TraceSettings *settings = &job->settings;
    const bool is_random =
        settings->samples > 1 || settings->shade == SHADE_PATH || settings->shade == SHADE_AO;
    packet_begin(packet,
                 job->lens.is_orthographic || job->lens.aperture > 0 ? RAYS_LOOSE : RAYS_FROM_APEX,
                 job->lens.eye);
    for (uint32_t vector = 0; vector < PACKET_VECTORS; vector++) {
        const Patch patch = patch_of(tile, vector);
        const Mask lanes = less_ints(patch.x, splat_int(job->film->width)) &
                           less_ints(patch.y, splat_int(job->film->height));
        Points within = {splat(0.5F), splat(0.5F)};
        SampleAddress *address = is_random ? &shading->addresses[vector] : NULL;
        if (address) {
            const Uints dot =
                random_key(random_key(settings->seed + (Uints){0}, (Uints)patch.y), (Uints)patch.x);
            *address = (SampleAddress){settings->sampler, (uint32_t)settings->samples,
                                       (uint32_t)sample + (Uints){0}, dot};
            if (settings->samples > 1) within = sampler_point(address, DIMENSION_DOT);
        }
        places[vector] = (Points){(to_floats(patch.x) + within.u) * job->dot_width,
                                  1 - (to_floats(patch.y) + within.v) * job->dot_height};
        aim_eye_rays(&job->lens, address, vector, lanes, places[vector], packet);
    }
}

static Vecs flat_background(const Job *job, Points place, Mask lanes) {
    const Texture *texture = &job->world->scene->background.texture;
    if (texture->kind == TEXTURE_CHECKER) place.u = (place.u - 0.5F) * job->settings.aspect;
    return texture_color(job->world, texture, &place, lanes);
}

// Sets the tile to one sample of each dot.
static void sample_tile(Shading *shading, Tile *tile, int sample) {
    const Job *job = shading->job;
    const Shade shade = job->settings.shade;
    const bool has_lights = shade == SHADE_LIT || shade == SHADE_PATH;
    Packet packet;
    Points places[PACKET_VECTORS];
    Hits hits[PACKET_VECTORS];
    aim_tile(shading, tile, sample, &packet, places);
    packet_find_hits(job->world, &packet, hits);
    if (has_lights) packet_find_balls(&job->stage, &packet, hits);
    Shader *shader = shade == SHADE_LIT    ? shade_lit
                     : shade == SHADE_PATH ? shade_path
                     : shade == SHADE_AO   ? shade_occlusion
                                           : shade_geometry;
    shader(shading, &packet, hits, tile->colors);

    const bool is_flat = has_lights && job->world->scene->background.is_flat;
    uint32_t hit_count = 0;
    for (uint32_t vector = 0; vector < PACKET_VECTORS; vector++) {
        Vecs *color = &tile->colors[vector];
        if (!(packet.live >> vector & 1)) {
            *color = vecs_grey(tile->cover[vector] = splat(0));
            continue;
        }
        const Mask hit = hits_something(&hits[vector]);
        hit_count += count_lanes(hit);
        if (job->film->cover) {
            *color = vecs_only(hit, *color);
            tile->cover[vector] = pick(hit, splat(1), splat(0));
        } else if (is_flat) {
            *color = vecs_pick(hit, *color,
                               flat_background(job, places[vector], but_not(every_lane(), hit)));
        }
    }
    shading->counts->eye_hits += hit_count;
}

// Copies between a plane of the film and one field of the tile's vectors, `step` bytes apart.
INLINE void copy_plane(const Film *film, const Tile *tile, float *plane, void *field, size_t step,
                       bool to_film) {
    const int rows = int_min(TILE_HEIGHT, film->height - tile->y);
    const size_t stride = film->stride, size = PATCH_WIDTH * sizeof(float);
    plane += film_index(film, tile->x, tile->y);
    for (size_t row = 0; row < (size_t)rows; row++, plane += stride) {
        char *lanes =
            (char *)field + row / PATCH_HEIGHT * PATCHES_ACROSS * step + row % PATCH_HEIGHT * size;
#pragma GCC unroll 4
        for (size_t patch = 0; patch < PATCHES_ACROSS; patch++) {
            void *in_film = plane + patch * PATCH_WIDTH, *in_tile = lanes + patch * step;
            memcpy(to_film ? in_film : in_tile, to_film ? in_tile : in_film, size);
        }
    }
}

INLINE void copy_tile(const Film *film, Tile *tile, bool to_film) {
    copy_plane(film, tile, film->channels[0], &tile->colors->x, sizeof(Vecs), to_film);
    copy_plane(film, tile, film->channels[1], &tile->colors->y, sizeof(Vecs), to_film);
    copy_plane(film, tile, film->channels[2], &tile->colors->z, sizeof(Vecs), to_film);
    if (film->cover) copy_plane(film, tile, film->cover, tile->cover, sizeof(Floats), to_film);
}

// Turns the tile's sums of `count` samples into means, with the `earlier` ones that the film holds.
static void take_means(const Film *film, Tile *tile, int earlier, int count) {
    Tile old = {.x = tile->x, .y = tile->y};
    if (earlier) copy_tile(film, &old, false);
    for (int vector = 0; vector < PACKET_VECTORS; vector++) {
        const Floats old_count = (float)earlier * (film->cover ? old.cover[vector] : splat(1));
        const Floats whole = old_count + (film->cover ? tile->cover[vector] : splat((float)count));
        const Vecs sum = vecs_step(tile->colors[vector], old.colors[vector], old_count);
        const Floats divisor =
            most(whole, splat(0.5F)); // a true division, so that full light stays 1
        tile->colors[vector] = (Vecs){sum.x / divisor, sum.y / divisor, sum.z / divisor};
        tile->cover[vector] = whole / (float)(earlier + count);
    }
}

void KERNEL(tile_trace)(const Job *job, int x, int y, int first, int count, TraceCounts *counts) {
    Shading shading;
    Tile tile, more;
    shading.job = job;
    shading.counts = counts;
    tile.x = more.x = x;
    tile.y = more.y = y;
    sample_tile(&shading, &tile, first);
    for (int sample = first + 1; sample < first + count; sample++) {
        sample_tile(&shading, &more, sample);
        for (int vector = 0; vector < PACKET_VECTORS; vector++) {
            tile.colors[vector] = vecs_add(tile.colors[vector], more.colors[vector]);
            if (job->film->cover) tile.cover[vector] += more.cover[vector];
        }
    }
    if (first + count > 1) take_means(job->film, &tile, first, count);
    copy_tile(job->film, &tile, true);
}
