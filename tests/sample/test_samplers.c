#include "sample/sampler.h"
#include "support/test.h"

typedef struct {
    double u, v;
} Point;

static Point point_at(Sampler sampler, uint32_t count, uint32_t dot, uint32_t index,
                      uint32_t dimension) {
    const SampleAddress address = {sampler, count, index + (Uints){0},
                                   random_key((Uints){0}, dot + (Uints){0})};
    const Points points = sampler_point(&address, dimension);
    assert_true(points.u[0] >= 0 && points.u[0] < 1 && points.v[0] >= 0 && points.v[0] < 1);
    return (Point){points.u[0], points.v[0]};
}

static void require_one_in_each(Sampler sampler, uint32_t columns, uint32_t rows) {
    for (uint32_t trial = 0; trial < 8; trial++) {
        bool taken[256] = {false};
        for (uint32_t i = 0; i < columns * rows; i++) {
            const Point point = point_at(sampler, columns * rows, trial, i, trial % 3);
            // On the very border of two cells, rounding decides.
            if (fabs(remainder(point.u * columns, 1)) < 2e-5 ||
                fabs(remainder(point.v * rows, 1)) < 2e-5)
                continue;
            bool *cell =
                &taken[(uint32_t)(point.v * rows) * columns + (uint32_t)(point.u * columns)];
            require(!*cell, "sampler %d puts two points in a cell of %ux%u", sampler, columns,
                    rows);
            *cell = true;
        }
    }
}

TEST(each_sampler_fills_its_strata) {
    for (uint32_t side = 1; side <= 12; side++) {
        require_one_in_each(SAMPLER_REGULAR, side, side);
        require_one_in_each(SAMPLER_JITTERED, side, side);
        require_one_in_each(SAMPLER_MULTI_JITTERED, side, side);
        require_one_in_each(SAMPLER_MULTI_JITTERED, side * side, 1);
    }
    for (uint32_t count = 1; count <= 70; count++) {
        require_one_in_each(SAMPLER_MULTI_JITTERED, 1, count);
        require_one_in_each(SAMPLER_HAMMERSLEY, count, 1);
    }
    for (uint32_t columns = 1; columns <= 64; columns *= 2)
        require_one_in_each(SAMPLER_HAMMERSLEY, columns, 64 / columns);
}

TEST(regular_takes_the_centres_of_a_dots_cells) {
    for (uint32_t i = 0; i < 9; i++) {
        const Point point = point_at(SAMPLER_REGULAR, 9, 5, i, 0);
        assert_near(fmod(3 * point.u, 1), 0.5, 1e-6);
        assert_near(fmod(3 * point.v, 1), 0.5, 1e-6);
    }
}

// With 35 degrees of freedom, chance passes this once in a million times.
static void require_even(const int counts[36], int total) {
    double chi_square = 0;
    for (int i = 0; i < 36; i++) chi_square += pow(counts[i] - total / 36.0, 2) / (total / 36.0);
    require(chi_square < 90, "chi-square is %g", chi_square);
}

TEST(at_any_count_one_sample_is_uniform_and_tells_nothing_of_other_dots_or_dimensions) {
    static const uint32_t counts[] = {1, 2, 3, 7, 16, 50, 1000003};
    for (Sampler sampler = 0; sampler < SAMPLER_COUNT; sampler++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
            enum { DOTS = 3000 };
            int alone[36] = {0}, with_next_dot[36] = {0}, with_next_dimension[36] = {0};
            const uint32_t count = counts[i], index = count / 2;
            for (uint32_t dot = 0; dot < DOTS; dot++) {
                const Point point = point_at(sampler, count, 2 * dot, index, 1);
                const int row = 6 * (int)(6 * point.v);
                alone[row + (int)(6 * point.u)]++;
                with_next_dot[row + (int)(6 * point_at(sampler, count, 2 * dot + 1, index, 1).v)]++;
                with_next_dimension[row +
                                    (int)(6 * point_at(sampler, count, 2 * dot, index, 2).v)]++;
            }
            require_even(alone, DOTS);
            require_even(with_next_dot, DOTS);
            require_even(with_next_dimension, DOTS);
        }
}

// If two dimensions were shuffled alike, their product's mean would stray far more than chance.
TEST(the_dimensions_of_one_dot_are_shuffled_apart) {
    for (Sampler sampler = 0; sampler < SAMPLER_COUNT; sampler++) {
        enum { DOTS = 400, COUNT = 64 };
        double sum = 0;
        for (uint32_t dot = 0; dot < DOTS; dot++) {
            double correlation = 0;
            for (uint32_t i = 0; i < COUNT; i++)
                correlation += 12.0 / COUNT * (point_at(sampler, COUNT, dot, i, 1).v - 0.5) *
                               (point_at(sampler, COUNT, dot, i, 2).v - 0.5);
            sum += correlation * correlation;
        }
        assert_near(sum / DOTS * COUNT, 1, 0.3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sampler_fills_its_strata),
        cmocka_unit_test(regular_takes_the_centres_of_a_dots_cells),
        cmocka_unit_test(
            at_any_count_one_sample_is_uniform_and_tells_nothing_of_other_dots_or_dimensions),
        cmocka_unit_test(the_dimensions_of_one_dot_are_shuffled_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
