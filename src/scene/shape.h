// The shapes that the tracer knows. Loaders reduce all others to these, in world coordinates.
#pragma once

#include "base/color.h"
#include "base/vec.h"

#include <stdint.h>

// u is 0.5 + longitude / 360 and v is 0.5 + latitude / 180. The north pole is +Y, longitude 0
// faces +Z, and it grows toward +X, which is east to a viewer outside.
typedef struct {
    Vec center;
    float radius;
    uint32_t material;
} Sphere;

#define TRIANGLE_PLAIN UINT32_MAX

typedef struct {
    Vec corners[3];
    uint32_t material;
    // In Scene.details, or TRIANGLE_PLAIN: flat, with (u, v) the weights of corners 1 and 2.
    uint32_t detail;
} Triangle;

// Values at a triangle's corners, blended across it.
typedef struct {
    Vec normals[3]; // unit, toward either side; all zero for a flat triangle
    float uv[3][2];
    Rgb colors[3]; // multiply the material's colour
} TriangleDetail;

// Endless. (u, v) of a point p are (p - point) . u_axis and (p - point) . v_axis.
typedef struct {
    Vec point, normal; // the normal is a unit vector
    Vec u_axis, v_axis;
    uint32_t material;
} Plane;

typedef enum {
    QUADRIC_SPHERE, // radius 1 about the origin, between heights `low` and `high`; uv as a Sphere's
    QUADRIC_CONE,   // open; radius `low` at y = 0 and `high` at y = 1, the larger being 1; v is y
    QUADRIC_DISC    // at y = 0, between radii `low` and 1; (u, v) is (0.5 + x / 2, 0.5 - z / 2)
} QuadricKind;

// A shape that is round about the Y axis of its own coordinates. Its point (x, y, z) stands in the
// world at origin + x * axes[0] + y * axes[1] + z * axes[2]; the axes must be independent.
typedef struct {
    QuadricKind kind;
    Vec origin, axes[3];
    float low, high;
    float longitude, sweep; // degrees: only this far east from that longitude; 360 is all round
    uint32_t material;
} Quadric;

static inline Box sphere_bounds(const Sphere *sphere) {
    return box_around(sphere->center, (Vec){sphere->radius, sphere->radius, sphere->radius});
}

static inline Box triangle_bounds(const Triangle *triangle) {
    const Vec *corners = triangle->corners;
    return box_add_point(box_add_point((Box){corners[0], corners[0]}, corners[1]), corners[2]);
}

// Holds the whole shape, whatever is cut away.
static inline Box quadric_bounds(const Quadric *quadric) {
    const Vec x = quadric->axes[0], y = quadric->axes[1], z = quadric->axes[2];
    const Vec ring = {hypotf(x.x, z.x), hypotf(x.y, z.y), hypotf(x.z, z.z)};
    if (quadric->kind == QUADRIC_DISC) return box_around(quadric->origin, ring);
    if (quadric->kind == QUADRIC_SPHERE)
        return box_around(quadric->origin,
                          (Vec){hypotf(ring.x, y.x), hypotf(ring.y, y.y), hypotf(ring.z, y.z)});
    return box_union(box_around(quadric->origin, vec_scale(ring, quadric->low)),
                     box_around(vec_add(quadric->origin, y), vec_scale(ring, quadric->high)));
}
