#include "accel/bvh.h"
#include "support/studio.h"

typedef enum { SCATTERED, ALL_IN_ONE_PLACE, EVER_FARTHER_APART, LAYOUT_COUNT } Layout;

static BvhItem *make_items(Layout layout, uint32_t count) {
    BvhItem *items = malloc((count + 1) * sizeof *items);
    require(items, "out of memory");
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        const float spread = layout == SCATTERED ? 1
                             : layout == ALL_IN_ONE_PLACE
                                 ? 0
                                 : powf(1e-30F, (float)i / (float)count) * 1e9F;
        const Box box = box_around(studio_random_point(&seed, spread),
                                   (Vec){spread / 50, spread / 50, spread / 50});
        items[i] = (BvhItem){box.low, BVH_TAG_BASE + i, box.high, 0};
    }
    return items;
}

// Counts each item below a node in `seen`, and returns their bounds.
static Box check_node(const Bvh *bvh, uint32_t index, const BvhItem *items, int depth,
                      uint8_t *seen) {
    assert_true(depth < BVH_DEEPEST);
    const BvhNode *node = &bvh->nodes[index];
    Box whole = BOX_EMPTY;
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        const BvhChild child = node->children[slot];
        const uint32_t first = bvh_child_index(child);
        Box box = child && !bvh_child_count(child) ? check_node(bvh, first, items, depth + 1, seen)
                                                   : BOX_EMPTY;
        for (uint32_t i = first; i < first + bvh_child_count(child); i++) {
            box = box_union(box, (Box){items[i].low, items[i].high});
            seen[items[i].tag - BVH_TAG_BASE]++;
        }
        const float planes[3][2] = {
            {box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}};
        for (int i = 0; i < 6; i++)
            assert_true(node->planes[i / 2][i % 2][slot] == planes[i / 2][i % 2]);
        whole = box_union(whole, box);
    }
    return whole;
}

TEST(a_tree_holds_each_item_once_in_tight_boxes_however_they_lie) {
    static const uint32_t counts[] = {0, 1, 2, 9, 16, 17, 145, 1000, 30000};
    Pool *pool = pool_create(3);
    for (Layout layout = 0; layout < LAYOUT_COUNT; layout++)
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const uint32_t count = counts[i];
            BvhItem *items = make_items(layout, count), *alone = make_items(layout, count);
            uint8_t *seen = calloc(count + 1, 1);
            Bvh bvh, unthreaded;
            require(seen && bvh_build(&bvh, items, count, pool) &&
                        bvh_build(&unthreaded, alone, count, NULL),
                    "out of memory");
            check_node(&bvh, 0, items, 0, seen);
            for (uint32_t item = 0; item < count; item++) {
                assert_int_equal(seen[item], 1);
                assert_int_equal(items[item].tag, alone[item].tag);
            }
            free(bvh.nodes), free(unthreaded.nodes), free(items), free(alone), free(seen);
        }
    pool_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_holds_each_item_once_in_tight_boxes_however_they_lie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
