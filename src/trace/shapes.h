// Where a vector of rays meets one shape. With `hits`, each function keeps what is nearer than a
// ray's reach; with NULL, it ends the rays that the shape blocks.
// A shape that `is_large` beside a vector is missed by long runs of them, so that a branch to leave
// early pays. For a small one, that branch would be mispredicted too often.
#pragma once

#include "simd/maths.h"
#include "trace/packet.h"

typedef struct {
    Mask lanes;
    Floats distance;
    Vecs normal;
    Floats extent;
} Meeting;

INLINE void keep_meeting(Rays *rays, Hits *hits, Meeting meeting, ShapeId shape,
                         uint32_t material) {
    const Mask lanes = meeting.lanes;
    rays->reach = pick(lanes, hits ? meeting.distance : splat(RAY_DEAD), rays->reach);
    if (!hits) return;
    hits->normal = vecs_pick(lanes, meeting.normal, hits->normal);
    hits->extent = pick(lanes, meeting.extent, hits->extent);
    hits->shape = pick_ints(lanes, splat_int(shape), hits->shape);
    hits->material = pick_ints(lanes, splat_int((int32_t)material), hits->material);
}

INLINE Mask within_reach(const Rays *rays, Floats distance) {
    return less(splat(0), distance) & less(distance, rays->reach);
}

// Works from the ray's closest point to the centre, which stays exact for a small, far sphere:
// Haines and others, "Precision Improvements for Ray/Sphere Intersection" (2019).
INLINE void meet_sphere(const WorldSphere *sphere, ShapeId id, Rays *rays, Hits *hits,
                        bool is_large) {
    const Vecs from_center = vecs_sub(rays->origin, vecs_splat(sphere->center));
    const Floats closest = -vecs_dot(from_center, rays->direction);
    const Vecs aside = vecs_step(from_center, rays->direction, closest);
    const Floats room = sphere->radius_squared - vecs_dot(aside, aside); // half the chord, squared
    if (is_large && !any(less(splat(0), room) & less(closest - sphere->radius, rays->reach)))
        return;

    Meeting meeting = {.extent = splat(sphere->extent)};
    if (hits) {
        const Floats half_chord = square_root(room); // NaN for a miss, which is then out of reach
        const Floats beyond = pick(less(half_chord, closest), -half_chord, half_chord);
        meeting.distance = closest + beyond;
        meeting.lanes = within_reach(rays, meeting.distance);
        meeting.normal = vecs_step(aside, rays->direction, beyond);
    } else { // without a root: the ray is blocked if some of it is inside, but not all
        const Floats rest = rays->reach - closest;
        const Floats gap = least(least(closest, rest), splat(0)), farthest = most(closest, rest);
        meeting.lanes = less(gap * gap, room) & less(room, farthest * farthest);
    }
    keep_meeting(rays, hits, meeting, id, sphere->material);
}

// Barycentric weights of corners 1 and 2, and their whole, before the division.
typedef struct {
    Floats u, v, whole;
} Weights;

// Moeller and Trumbore's test, arranged to need one cross product.
INLINE Weights triangle_weights(const WorldTriangle *triangle, const Rays *rays) {
    const Vecs moment =
        vecs_cross(vecs_sub(vecs_splat(triangle->corner), rays->origin), rays->direction);
    const Floats slope = vecs_dot(vecs_splat(triangle->normal), rays->direction);
    return (Weights){times_sign(vecs_dot(vecs_splat(triangle->edges[1]), moment), slope),
                     times_sign(-vecs_dot(vecs_splat(triangle->edges[0]), moment), slope),
                     absolute(slope)};
}

INLINE Floats least_weight(Weights weights) {
    return least(least(weights.u, weights.v), weights.whole - weights.u - weights.v);
}

// Watertight because each triangle is wider by more than its weights' rounding error, at corners
// as well as along edges.
INLINE void meet_triangle(const WorldTriangle *triangle, ShapeId id, Rays *rays, Hits *hits,
                          bool is_large) {
    const Weights weights = triangle_weights(triangle, rays);
    const Mask near = less(weights.whole * (-1 / 16.0F), least_weight(weights));
    if (is_large && !any(near)) return;

    const Vecs normal = vecs_splat(triangle->normal),
               to_corner = vecs_sub(vecs_splat(triangle->corner), rays->origin);
    const Floats slack = -8e-7F * triangle->size * (vecs_magnitude(to_corner) + triangle->size);
    const Floats distance = vecs_dot(normal, to_corner) / vecs_dot(normal, rays->direction);
    const Mask inside = near & less(slack, least_weight(weights));
    const Meeting meeting = {inside & within_reach(rays, distance), distance, normal,
                             splat(triangle->extent)};
    keep_meeting(rays, hits, meeting, id, triangle->material);
}

INLINE void meet_plane(const Plane *plane, ShapeId id, Rays *rays, Hits *hits) {
    const Vecs normal = vecs_splat(plane->normal), point = vecs_splat(plane->point);
    const Floats distance =
        vecs_dot(normal, vecs_sub(point, rays->origin)) / vecs_dot(normal, rays->direction);
    const Meeting meeting = {within_reach(rays, distance), distance, normal,
                             vecs_dot(vecs_absolute(normal), vecs_absolute(point))};
    keep_meeting(rays, hits, meeting, id, plane->material);
}

INLINE Vecs quadric_local(const WorldQuadric *quadric, Vecs direction) {
    return (Vecs){vecs_dot(vecs_splat(quadric->rows[0]), direction),
                  vecs_dot(vecs_splat(quadric->rows[1]), direction),
                  vecs_dot(vecs_splat(quadric->rows[2]), direction)};
}
