// A packet walks the BVH together. Its beam culls each node's children; each child that is left
// tests the vectors that reached its parent; and where few rays are left, they go on one by one.
#include "trace/packet.h"

#include "trace/beam.h"
#include "trace/quadric.h"

// Going on together pays while the vectors hold at least this many rays each, on average.
enum { FEWEST_TOGETHER = 2 };

// A plane lies at plane * scale + bias along each ray.
typedef struct {
    Vecs scale, bias;
} Slabs;

typedef struct {
    const World *world;
    Rays *rays;
    Hits *hits;    // NULL when any hit will do
    VectorSet live;
    
    Beam beam;
    bool has_slabs;
    Slabs slabs[PACKET_VECTORS];
} Walk;

// Starts loading a node, or a leaf's triangles, which in a large mesh are seldom in the cache.
INLINE void prefetch(const World *world, BvhChild child) {
    const char *bytes = (const char *)&world->bvh.nodes[bvh_child_count(child) ? 0 : bvh_child_index(child)];
    if (bvh_child_count(child)) {
        const ShapeId id = world->leaves[bvh_child_index(child)];
        if (shape_kind(id) != SHAPE_TRIANGLE) return;
        bytes = (const char *)&world->triangles[shape_index(id)];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof(BvhNode); i += 64) __builtin_prefetch(bytes + i);
}

// `nearest` is a constant wherever these functions are inlined, so each query gets its own code.
INLINE void meet_shapes(const Walk *walk, BvhChild leaf, uint32_t vector, uint32_t wanted, bool nearest) {
 const World *world = walk->world;
    const ShapeId *id = &world->leaves[bvh_child_index(leaf)], *end = id + bvh_child_count(leaf);
    // Copies, which can stay in registers.
    Rays rays = walk->rays[vector];
    Hits kept;
    if (nearest) kept = walk->hits[vector];
    Hits *hits = nearest ? &kept : NULL;
    for (; id < end; id++) {
        const uint32_t index = shape_index(*id);
        if (shape_kind(*id) == SHAPE_TRIANGLE)
            meet_triangle(&world->triangles[index], *id, &rays, hits, false);
        else if (shape_kind(*id) == SHAPE_SPHERE)
            meet_sphere(&world->spheres[index], *id, &rays, hits, false);
        else
            meet_quadric(&world->quadrics[index], *id, wanted, &rays, hits);
    }
    walk->rays[vector].reach = rays.reach;
    if (nearest) walk->hits[vector] = kept;
}

INLINE void walk_alone(const Walk *walk, BvhChild start, uint32_t vector, uint32_t lane, bool nearest) {
    const Rays *rays = &walk->rays[vector];
    const Beam beam = beam_of_ray(rays, lane, walk->beam.padding);
    struct {
        BvhChild child;
        float entry;
    } stack[BVH_WIDTH * BVH_DEEPEST];
    stack[0].child = start, stack[0].entry = 0;
    for (uint32_t size = 1; size > 0;) {
        const BvhChild child = stack[--size].child;
        const float reach = rays->reach[lane];
        if (!nearest && reach < 0) return;
        if (nearest && stack[size].entry > reach) continue;
        if (bvh_child_count(child)) {
            meet_shapes(walk, child, vector, 1U << lane, nearest);
            continue;
        }
        const BvhNode *node = &walk->world->bvh.nodes[bvh_child_index(child)];
        float entries[BVH_WIDTH];
        uint8_t order[BVH_WIDTH];
        for (uint32_t i = beam_order(entries, beam_cull(&beam, node, reach, entries), order); i-- > 0; size++)
            stack[size].child = node->children[order[i]], stack[size].entry = entries[order[i]];
    }
}

INLINE Floats slab_scale(Floats direction) {
    return 1 / (direction + times_sign(splat(LEAST_SLOPE), direction));
}

static void prepare_slabs(Walk *walk) {
    FOR_EACH_BIT(vector, walk->live) {
        const Rays *rays = &walk->rays[vector];
        const Vecs scale = {slab_scale(rays->direction.x), slab_scale(rays->direction.y), slab_scale(rays->direction.z)};
        walk->slabs[vector] = (Slabs){scale, vecs_mul(vecs_negate(rays->origin), scale)};
    }
    walk->has_slabs = true;
}

INLINE Vecs slab_distances(const Slabs *slabs, Vecs corner) {
    return (Vecs){mul_add(corner.x, slabs->scale.x, slabs->bias.x), mul_add(corner.y, slabs->scale.y, slabs->bias.y),
                  mul_add(corner.z, slabs->scale.z, slabs->bias.z)};
}

// The rays that enter a box.
typedef struct {
    VectorSet vectors;
 uint32_t ray_count;
    uint16_t lanes[PACKET_VECTORS];
} Entrants;

// `first` and `second` are opposite corners. If the rays agree in their signs, they all meet the
// first one's planes first.
INLINE void enter_box(const Walk *walk, Vecs first, Vecs second, bool signs_agree, VectorSet vectors, Entrants *entrants) {
    VectorSet entered = 0;
    uint32_t ray_count = 0;
    FOR_EACH_BIT(vector, vectors) {
        const Vecs a = slab_distances(&walk->slabs[vector], first), b = slab_distances(&walk->slabs[vector], second);
        const Vecs near = signs_agree ? a : vecs_least(a, b), far = signs_agree ? b : vecs_most(a, b);
        const Floats enter = most_bits(most_bits(near.x, near.y), most_bits(near.z, splat(0)));
        const Floats leave = least_bits(least_bits(far.x, far.y), least_bits(far.z, walk->rays[vector].reach));
        const Mask lanes = at_most(enter, leave);
        entrants->lanes[vector] = (uint16_t)mask_bits(lanes);
        entered |= vector_if(any(lanes), vector);
        ray_count += count_lanes(lanes);
    }
    entrants->vectors = entered;
    entrants->ray_count = ray_count;
}

INLINE void find_entrants(Walk *walk, const BvhNode *node, uint32_t slot, VectorSet vectors, Entrants *entrants) {
    if (!walk->has_slabs) prepare_slabs(walk);
    float first[3], second[3];
    bool spreads = false;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t side = walk->beam.axes[axis].first_side;
        const float outward = side ? walk->beam.padding : -walk->beam.padding;
        first[axis] = node->planes[axis][side][slot] + outward;
        second[axis] = node->planes[axis][!side][slot] - outward;
        spreads |= walk->beam.axes[axis].spreads;
    }
    const Vecs a = vecs_splat((Vec){first[0], first[1], first[2]}), b = vecs_splat((Vec){second[0], second[1], second[2]});
    if (spreads)
        enter_box(walk, a, b, false, vectors, entrants);
    else
        enter_box(walk, a, b, true, vectors, entrants);
}

// Where many vectors enter a leaf, its shapes are large, and each is best held in registers while
// the vectors go by.
INLINE void sweep_leaf(const Walk *walk, BvhChild leaf, VectorSet vectors, bool nearest) {
    const World *world = walk->world;
    Rays *rays = walk->rays;
    Hits *hits = walk->hits;
    for (uint32_t i = 0; i < bvh_child_count(leaf); i++) {
        const ShapeId id = world->leaves[bvh_child_index(leaf) + i];
        if (shape_kind(id) == SHAPE_SPHERE) {
            const WorldSphere sphere = world->spheres[shape_index(id)];
            FOR_EACH_BIT(vector, vectors) meet_sphere(&sphere, id, &rays[vector], nearest ? &hits[vector] : NULL, true);
        } else if (shape_kind(id) == SHAPE_TRIANGLE) {
            const WorldTriangle triangle = world->triangles[shape_index(id)];
            FOR_EACH_BIT(vector, vectors) meet_triangle(&triangle, id, &rays[vector], nearest ? &hits[vector] : NULL, true);
        } else {
            FOR_EACH_BIT(vector, vectors) meet_quadric(&world->quadrics[shape_index(id)], id, UINT32_MAX, &rays[vector], nearest ? &hits[vector] : NULL);
        }
    }
}


INLINE void visit_leaf(Walk *walk, BvhChild leaf, const Entrants *entrants, bool nearest) {
    if (__builtin_popcountll(entrants->vectors) >= PACKET_VECTORS / 2)
        sweep_leaf(walk, leaf, entrants->vectors, nearest);
    else
        FOR_EACH_BIT(vector, entrants->vectors) meet_shapes(walk, leaf, vector, entrants->lanes[vector], nearest);
    if (!nearest)
        FOR_EACH_BIT(vector, entrants->vectors) walk->live &= ~vector_if(!any(rays_live(&walk->rays[vector])), vector);
}

static void walk_for_nearest(Walk *walk, const BvhNode *node, VectorSet vectors);
static void walk_for_any(Walk *walk, const BvhNode *node, VectorSet vectors);

INLINE void walk_together(Walk *walk, const BvhNode *node, VectorSet vectors, bool nearest) {
    float entries[BVH_WIDTH];
    uint8_t order[BVH_WIDTH];
    const uint32_t count = beam_order(entries, beam_cull(&walk->beam, node, walk->beam.reach, entries), order);
    for (uint32_t i = 0; i < count; i++) prefetch(walk->world, node->children[order[i]]);
    for (uint32_t i = 0; i < count && (vectors &= walk->live); i++) {
        const BvhChild child = node->children[order[i]];
        if (bvh_child_count(child) == 1 && !walk->world->scene->quadrics.count) { // as quick to test as its box
            sweep_leaf(walk, child, vectors, nearest);
            continue;
        }
        Entrants entrants;
        find_entrants(walk, node, order[i], vectors, &entrants);
        if (!entrants.vectors) continue;
        if (bvh_child_count(child)) {
            visit_leaf(walk, child, &entrants, nearest);
        } else if (entrants.ray_count >= FEWEST_TOGETHER * (uint32_t)__builtin_popcountll(entrants.vectors)) {
            (nearest ? walk_for_nearest : walk_for_any)(walk, &walk->world->bvh.nodes[bvh_child_index(child)], entrants.vectors);
        } else {
            FOR_EACH_BIT(vector, entrants.vectors)
                FOR_EACH_BIT(lane, entrants.lanes[vector]) walk_alone(walk, child, vector, lane, nearest);
        }
    }
}

static void walk_for_nearest(Walk *walk, const BvhNode *node, VectorSet vectors) {
    walk_together(walk, node, vectors, true);
}

static void walk_for_any(Walk *walk, const BvhNode *node, VectorSet vectors) {
    walk_together(walk, node, vectors, false);
}

INLINE void query(const World *world, Packet *packet, Hits *hits, bool nearest) {
    if (!packet->live) return;
    Walk walk;
    walk.world = world;
    walk.rays = packet->rays;
    walk.hits = hits;
    walk.live = packet->live;
    walk.has_slabs = false;
    beam_around(&walk.beam, packet);
    for (size_t i = 0; i < world->scene->planes.count; i++)
        FOR_EACH_BIT(vector, packet->live)
            meet_plane(&world->scene->planes.items[i], shape_id(SHAPE_PLANE, i), &packet->rays[vector], nearest ? &hits[vector] : NULL);
    (nearest ? walk_for_nearest : walk_for_any)(&walk, world->bvh.nodes, packet->live);
}

void packet_find_hits(const World *world, Packet *packet, Hits hits[PACKET_VECTORS]) {
    FOR_EACH_BIT(vector, packet->live) {
        hits[vector].normal = vecs_grey(splat(1));
        hits[vector].extent = splat(0);
        hits[vector].shape = splat_int(SHAPE_NONE);
        hits[vector].material = splat_int(0);
    }
    query(world, packet, hits, true);
}

void packet_end_blocked(const World *world, Packet *packet) {
    query(world, packet, NULL, false);
}

void packet_find_balls(const Stage *stage, Packet *packet, Hits hits[PACKET_VECTORS]) {
    for (int i = 0; i < stage->light_count; i++) {
        const Light *light = &stage->lights[i];
        if (light->kind != LIGHT_POINT || !(light->radius > 0)) continue;
        const WorldSphere ball = world_sphere((Sphere){light->vector, light->radius, 0});
        FOR_EACH_BIT(vector, packet->live)
            meet_sphere(&ball, shape_id(SHAPE_LIGHT_BALL, (size_t)i), &packet->rays[vector], &hits[vector], true);
    }
}
