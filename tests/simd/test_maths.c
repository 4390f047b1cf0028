#include "simd/maths.h"
#include "support/test.h"

TEST(sines_and_angles_match_the_c_library) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const float turns = (float)(4 * test_random(&seed) - 2),
                    y = (float)(test_random(&seed) - 0.5);
        assert_near(sine_of_turns(splat(turns))[0], sin(2 * M_PI * turns), 1e-6);
        assert_near(cosine_of_turns(splat(turns))[1], cos(2 * M_PI * turns), 2e-6);
        assert_near(turns_of(splat(y), splat(turns / 4))[2],
                    atan2((double)y, turns / 4) / (2 * M_PI), 1e-7);
    }
    assert_near(turns_of(splat(0), splat(0))[0], 0, 0);
}

TEST(powers_match_the_c_library) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        const float base = (float)test_random(&seed),
                    exponent = (float)pow(1000, test_random(&seed)) / 10;
        assert_near(power(splat(base), splat(exponent))[0], pow((double)base, exponent), 1e-6);
    }
    assert_near(power(splat(1), splat(100000))[0], 1, 0);
    assert_near(power(splat(-0.5F), splat(2))[0], 0, 0);
}

TEST(rounding_down_matches_floor) {
    static const float values[] = {-2.5F, -2, -1e-9F, 0, 0.999F, 1, 7.5F, 16777216};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        assert_near(round_down(splat(values[i]))[3], floorf(values[i]), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_and_angles_match_the_c_library),
        cmocka_unit_test(powers_match_the_c_library),
        cmocka_unit_test(rounding_down_matches_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
