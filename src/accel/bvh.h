// A bounding volume hierarchy with wide nodes, split by the surface area heuristic. The builder
// sees only boxes, and the tree is the same on any number of threads.
#pragma once

#include "base/pool.h"
#include "base/vec.h"

#include <stdbool.h>

enum { BVH_WIDTH = 16, BVH_DEEPEST = 32, BVH_COUNT_BITS = 4 };

// The builder loads each half as one vector of four floats. As floats, the tag and the padding
// must not be subnormal, which is slow: hence BVH_TAG_BASE.
typedef struct {
    _Alignas(16) Vec low;
    uint32_t tag; // the caller's, below 2^28, plus BVH_TAG_BASE
    Vec high;
    float padding;
} BvhItem;

enum { BVH_TAG_BASE = 1 << 30 };

// Boxes and rays' origins are widened by this share of their coordinates, which covers the rounding
// of the distances at which a ray enters and leaves a box.
#define BVH_PADDING 4e-7F

// A run of items, or with a count of 0 a node; 0 itself is no child, as the root is nobody's.
typedef uint32_t BvhChild;

static inline uint32_t bvh_child_count(BvhChild child) {
    return child & ((1U << BVH_COUNT_BITS) - 1);
}

static inline uint32_t bvh_child_index(BvhChild child) {
    return child >> BVH_COUNT_BITS;
}

// Children come first, and the boxes of the slots after them are empty.
typedef struct {
    _Alignas(64) float planes[3][2][BVH_WIDTH]; // by axis, then low or high, then child
    BvhChild children[BVH_WIDTH];
} BvhNode;

typedef struct {
    BvhNode *nodes; // the first is the root; free() ends them
    Box bounds;
} Bvh;

// Puts the items in the order that the leaves refer to. False when memory runs out.
bool bvh_build(Bvh *bvh, BvhItem *items, uint32_t count, Pool *pool);
