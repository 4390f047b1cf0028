#include "scene/triangulate.h"
#include "support/test.h"

static double twice_area(Vec a, Vec b, Vec c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

// The triangles' signed areas always add up to the polygon's. So if none is turned over, they
// cover it exactly. The polygon is in the XY plane, and is also tried reversed and stood on edge.
static void assert_covered(const Vec *corners, uint32_t count) {
    require(count >= 3, "no polygon");
    double whole = 0;
    for (uint32_t i = 0; i < count; i++)
        whole += twice_area((Vec){0}, corners[i], corners[(i + 1) % count]);
    Vec *turned = calloc(count, sizeof *turned);
    require(turned, "out of memory");
    Triangulator triangulator = {0};
    for (int way = 0; way < 6; way++) {
        for (uint32_t i = 0; i < count; i++) {
            const Vec p = corners[i];
            const float y = way % 2 ? -p.y : p.y;
            turned[i] = way < 2 ? (Vec){p.x, y, 7} : way < 4 ? (Vec){-3, p.x, y} : (Vec){y, 0, p.x};
        }
        assert_true(triangulate(&triangulator, turned, count));
        assert_int_equal(triangulator.ears.count, count - 2);
        double sum = 0;
        for (size_t i = 0; i < triangulator.ears.count; i++) {
            const uint32_t *ear = triangulator.ears.items[i].corners;
            sum += fabs(twice_area(corners[ear[0]], corners[ear[1]], corners[ear[2]]));
        }
        assert_near(sum, fabs(whole), 1e-9 * fabs(whole));
    }
    triangulator_free(&triangulator);
    free(turned);
}

static void assert_outline_covered(const float (*outline)[2], uint32_t count) {
    Vec corners[32];
    for (uint32_t first = 0; first < count; first++) {
        for (uint32_t i = 0; i < count; i++)
            corners[i] = (Vec){outline[(first + i) % count][0], outline[(first + i) % count][1], 0};
        assert_covered(corners, count);
    }
}

TEST(a_dart_is_split_along_its_inner_diagonal) {
    static const float dart[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    assert_outline_covered(dart, COUNT_OF(dart));
}

TEST(repeated_corners_and_corners_on_an_edge_do_no_harm) {
    static const float letter[][2] = {{0, 0}, {1, 0}, {2, 0}, {2, 0}, {3, 0}, {3, 3}, {2, 3},
                                      {2, 1}, {2, 1}, {1, 1}, {1, 2}, {1, 3}, {0, 3}, {0, 0}};
    assert_outline_covered(letter, COUNT_OF(letter));
}

TEST(a_hole_reached_through_a_slit_stays_open) {
    static const float frame[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                     {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    assert_outline_covered(frame, COUNT_OF(frame));
}

TEST(random_stars_are_covered) {
    uint64_t seed = 1;
    Vec corners[200];
    for (uint32_t count = 4; count < COUNT_OF(corners); count += 3) {
        for (uint32_t i = 0; i < count; i++) {
            const float angle = 2 * PI * (float)i / (float)count,
                        radius = 0.05F + (float)test_random(&seed);
            corners[i] = (Vec){radius * cosf(angle), radius * sinf(angle), 0};
        }
        assert_covered(corners, count);
    }
}

// On a grid, many corners lie exactly on other corners' diagonals.
TEST(random_skylines_are_covered) {
    uint64_t seed = 2;
    enum { COLUMNS = 15 };
    Vec corners[4 * COLUMNS];
    for (int round = 0; round < 200; round++) {
        for (int i = 0; i < 2 * COLUMNS; i++) {
            const float side = i < COLUMNS ? -1 : 1, x = (float)(i < COLUMNS ? i : 2 * COLUMNS - i);
            const float y = side * (float)(1 + (int)(4 * test_random(&seed)));
            corners[2 * i] = (Vec){x, y, 0}, corners[2 * i + 1] = (Vec){x - side, y, 0};
        }
        assert_covered(corners, COUNT_OF(corners));
    }
}

TEST(a_long_spiral_is_covered) {
    enum { HALF = 3000 };
    static Vec corners[2 * HALF];
    for (int i = 0; i < HALF; i++) {
        const float angle = 0.05F * (float)i;
        const Vec spoke = {cosf(angle), sinf(angle), 0};
        corners[i] = vec_scale(spoke, 4 + angle);
        corners[2 * HALF - 1 - i] = vec_scale(spoke, 1 + angle);
    }
    assert_covered(corners, COUNT_OF(corners));
}

TEST(a_tangle_still_ends) {
    uint64_t seed = 3;
    static Vec corners[5000];
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = (Vec){(float)test_random(&seed), (float)test_random(&seed), 0};
    Triangulator triangulator = {0};
    assert_true(triangulate(&triangulator, corners, COUNT_OF(corners)));
    assert_int_equal(triangulator.ears.count, COUNT_OF(corners) - 2);
    triangulator_free(&triangulator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dart_is_split_along_its_inner_diagonal),
        cmocka_unit_test(repeated_corners_and_corners_on_an_edge_do_no_harm),
        cmocka_unit_test(a_hole_reached_through_a_slit_stays_open),
        cmocka_unit_test(random_stars_are_covered),
        cmocka_unit_test(random_skylines_are_covered),
        cmocka_unit_test(a_long_spiral_is_covered),
        cmocka_unit_test(a_tangle_still_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
