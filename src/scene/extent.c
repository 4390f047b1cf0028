#include "scene/extent.h"

#include "scene/scene.h"

// Every shape is measured as a few balls, most of radius 0, whose hull holds it.
typedef void Visit(Extent *extent, Vec center, float radius);

static float along(Vec vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static float band_height(const Extent *extent, int axis) {
    return along(vec_sub(extent->box.high, extent->box.low), axis) / EXTENT_BANDS;
}

static void visit_circle(const Quadric *quadric, float height, float radius, Visit *visit,
                         Extent *extent) {
    enum { SIDES = 16 };
    const Vec center = vec_add(quadric->origin, vec_scale(quadric->axes[1], height));
    const float outer = radius / cosf(PI / SIDES);
    for (int i = 0; i < SIDES; i++) {
        const float angle = 2 * PI * (float)i / SIDES;
        const Vec spoke = vec_add(vec_scale(quadric->axes[0], outer * cosf(angle)),
                                  vec_scale(quadric->axes[2], outer * sinf(angle)));
        visit(extent, vec_add(center, spoke), 0);
    }
}

static void visit_quadric(const Quadric *quadric, Visit *visit, Extent *extent) {
    enum { STEPS = 8 };
    switch (quadric->kind) {
    case QUADRIC_DISC: visit_circle(quadric, 0, 1, visit, extent); break;
    case QUADRIC_CONE:
        visit_circle(quadric, 0, quadric->low, visit, extent);
        visit_circle(quadric, 1, quadric->high, visit, extent);
        break;
    case QUADRIC_SPHERE: {
        const float south = asinf(quadric->low), step = (asinf(quadric->high) - south) / STEPS;
        const float outer = 1 / cosf(step / 2);
        for (int i = 0; i <= STEPS; i++) {
            const float latitude = south + step * (float)i;
            visit_circle(quadric, outer * sinf(latitude), outer * cosf(latitude), visit, extent);
        }
    }
    }
}

static inline void visit_shapes(const Scene *scene, Visit *visit, Extent *extent) {
    for (size_t i = 0; i < scene->spheres.count; i++)
        visit(extent, scene->spheres.items[i].center, scene->spheres.items[i].radius);
    for (size_t i = 0; i < scene->triangles.count; i++)
        for (int k = 0; k < 3; k++) visit(extent, scene->triangles.items[i].corners[k], 0);
    for (size_t i = 0; i < scene->quadrics.count; i++)
        visit_quadric(&scene->quadrics.items[i], visit, extent);
}

static inline void grow_box(Extent *extent, Vec center, float radius) {
    extent->box = box_union(extent->box, box_around(center, (Vec){radius, radius, radius}));
}

static inline void grow_bands(Extent *extent, int axis, float height, float distance,
                              float radius) {
    const float band = band_height(extent, axis);
    const int first = (int)float_clamp((height - radius) / band, 0, EXTENT_BANDS - 1);
    const int last = (int)float_clamp((height + radius) / band, 0, EXTENT_BANDS - 1);
    for (int i = first; i <= last; i++) {
        const float gap = height - float_clamp(height, band * (float)i, band * (float)(i + 1));
        const float widest = radius > 0 ? sqrtf(float_max(radius * radius - gap * gap, 0)) : 0;
        extent->reach[axis][i] = float_max(extent->reach[axis][i], distance + widest);
    }
}

static inline void grow_reach(Extent *extent, Vec center, float radius) {
    const Vec offset = vec_sub(center, extent->center), height = vec_sub(center, extent->box.low);
    const float xx = offset.x * offset.x, yy = offset.y * offset.y, zz = offset.z * offset.z;
    extent->radius = float_max(extent->radius, sqrtf(xx + yy + zz) + radius);
    grow_bands(extent, 0, height.x, sqrtf(yy + zz), radius);
    grow_bands(extent, 1, height.y, sqrtf(xx + zz), radius);
    grow_bands(extent, 2, height.z, sqrtf(xx + yy), radius);
}

// With nothing to measure, a ball of a few checker squares stands in.
static void visit_stand_in(const Scene *scene, Visit *visit, Extent *extent) {
    visit(extent, scene->planes.count ? scene->planes.items[0].point : (Vec){0}, 2);
}

void extent_measure(const Scene *scene, Extent *extent) {
    const bool is_empty = scene_shape_count(scene) == scene->planes.count;
    *extent = (Extent){.box = BOX_EMPTY};
    if (is_empty) visit_stand_in(scene, grow_box, extent);
    visit_shapes(scene, grow_box, extent);
    extent->center = vec_scale(vec_add(extent->box.low, extent->box.high), 0.5F);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < EXTENT_BANDS; i++) extent->reach[axis][i] = -1;
    if (is_empty) visit_stand_in(scene, grow_reach, extent);
    visit_shapes(scene, grow_reach, extent);
}

float extent_support(const Extent *extent, Vec axis, Vec direction) {
    int index = 0;
    while (index < 3 && fabsf(along(axis, index)) < 0.99999F) index++;
    if (index == 3) return extent->radius;
    const float rise = along(direction, index), spread = vec_length(vec_cross(axis, direction));
    const float band = band_height(extent, index);
    float support = -extent->radius;
    for (int i = 0; i < EXTENT_BANDS; i++) {
        const float height = band * ((float)(i + (rise > 0)) - 0.5F * EXTENT_BANDS);
        if (extent->reach[index][i] >= 0)
            support = float_max(support, height * rise + extent->reach[index][i] * spread);
    }
    return float_min(support, extent->radius);
}
