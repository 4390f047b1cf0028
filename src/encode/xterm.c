#include "encode/xterm.h"

enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232, GREYS = 24 };

static uint8_t cube_level(int step) {
    return (uint8_t)(step == 0 ? 0 : 55 + 40 * step);
}

static int nearest_cube_step(int level) {
    return level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40;
}

static int distance_squared(Srgb a, Srgb b) {
    const int red = a.r - b.r, green = a.g - b.g, blue = a.b - b.b;
    return red * red + green * green + blue * blue;
}

Srgb xterm_color(int index) {
    if (index >= FIRST_GREY) {
        const uint8_t level = (uint8_t)(8 + 10 * (index - FIRST_GREY));
        return (Srgb){level, level, level};
    }
    const int steps = index - FIRST_OF_CUBE;
    return (Srgb){cube_level(steps / 36), cube_level(steps / 6 % 6), cube_level(steps % 6)};
}

int xterm_nearest(Srgb color) {
    int best = FIRST_OF_CUBE + 36 * nearest_cube_step(color.r) + 6 * nearest_cube_step(color.g) +
               nearest_cube_step(color.b);
    for (int grey = FIRST_GREY; grey < FIRST_GREY + GREYS; grey++)
        if (distance_squared(color, xterm_color(grey)) < distance_squared(color, xterm_color(best)))
            best = grey;
    return best;
}
