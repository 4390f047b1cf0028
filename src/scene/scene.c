#include "scene/scene.h"

#include <stdlib.h>

Names shade_names(void) {
    static const char *const names[SHADE_COUNT] = {"lit",    "path", "ao",  "depth",
                                                   "normal", "uv",   "edge"};
    return NAMES(names);
}

void scene_init(Scene *scene) {
    *scene = (Scene){.stage = {.camera = {.up = {0, 1, 0}, .fov = 40}, .ambient = 0.25F},
                     .background.texture.scale = {1, 1}};
}

void scene_free(Scene *scene) {
    for (size_t i = 0; i < scene->pictures.count; i++) picture_free(&scene->pictures.items[i]);
    free(scene->materials.items);
    free(scene->pictures.items);
    free(scene->spheres.items);
    free(scene->triangles.items);
    free(scene->details.items);
    free(scene->quadrics.items);
    free(scene->planes.items);
    *scene = (Scene){0};
}
