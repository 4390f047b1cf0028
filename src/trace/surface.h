// What shading needs to know about a vector of hits.
#pragma once

#include "trace/texture.h"

// Loops over the distinct `values` in `lanes`; `same` is the lanes that hold the one in hand.
#define FOR_EACH_VALUE(same, values, lanes)                                                        \
    for (Mask same##_left = (lanes), same; /* NOLINT: a name can't take parentheses */             \
         any(same##_left) &&                                                                       \
         ((same) = same##_left & equal_ints(values, splat_int((values)[first_lane(same##_left)])), \
         true);                                                                                    \
         same##_left = but_not(same##_left, same))

typedef struct {
    Vecs point;  // lifted clear of the surface, on the ray's side
    Vecs face;   // the true normal, turned toward the ray
    Vecs normal; // the same, but smooth across a mesh
    Vecs color;
    Floats clearance; // how far the point was lifted
    Mask lanes;       // those that hit a surface; the others may hold anything
    Mask from_inside;
} Surface;

// A Material's numbers, lane by lane.
typedef struct {
    Floats diffuse, exponent, specular, shine, reflect, transmit, ior, metal, roughness, unlit;
    Vecs glow;
} Finish;

INLINE Mask hits_something(const Hits *hits) {
    return less_ints(splat_int(SHAPE_NONE), hits->shape);
}

INLINE Mask hits_kind(const Hits *hits, ShapeKind kind) {
    return equal_ints(hits->shape >> SHAPE_INDEX_BITS, splat_int((int32_t)kind));
}

INLINE Mask hits_surface(const Hits *hits) {
    return but_not(hits_something(hits), hits_kind(hits, SHAPE_LIGHT_BALL));
}

// Where a ray that passes through the surface starts.
INLINE Vecs surface_far_side(const Surface *surface) {
    return vecs_step(surface->point, surface->face, -3 * surface->clearance);
}

// What a material's colour does to highlights, reflections and refractions.
INLINE Vecs surface_tint(const Surface *surface, const Finish *finish) {
    return vecs_mix(vecs_grey(splat(1)), surface->color, finish->metal);
}

typedef struct {
    Vecs direction;
    Mask passes;   // false where the reflection is total
    Floats ratio;  // of the index of refraction before the surface to that after it
    Floats cosine; // of the refracted ray
} Refraction;

// Snell's law.
INLINE Refraction surface_refract(const Finish *finish, Vecs normal, Mask from_inside,
                                  Vecs direction) {
    const Floats ratio = pick(from_inside, finish->ior, 1 / finish->ior);
    const Floats incoming = -vecs_dot(direction, normal);
    const Floats squared = 1 - ratio * ratio * (1 - incoming * incoming),
                 cosine = root_or_zero(squared);
    const Vecs bent = vecs_step(vecs_scale(direction, ratio), normal, ratio * incoming - cosine);
    return (Refraction){vecs_unit(bent), less(splat(0), squared), ratio, cosine};
}

// Fills in a surface for each live vector, and returns the vectors in which any lane has one.
#define surfaces_find KERNEL(surfaces_find)
VectorSet surfaces_find(const World *world, const Packet *packet, const Hits hits[PACKET_VECTORS],
                        Surface surfaces[PACKET_VECTORS]);

#define surface_uv KERNEL(surface_uv)
Points surface_uv(const World *world, const Rays *rays, const Hits *hits, Mask lanes);

#define surface_finish KERNEL(surface_finish)
void surface_finish(const World *world, const Hits *hits, Mask lanes, Finish *finish);
