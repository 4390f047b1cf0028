// From what a scene and the user said to the camera and lights of one frame.
#pragma once

#include "base/error.h"
#include "scene/scene.h"

// Zeroed, it changes nothing.
typedef struct {
    bool has_from, has_at, has_up, has_fov, has_light, has_ambient;
    Vec from, at, up, light;
    float fov, ambient;
    // Degrees of the turntable, applied last: the camera circles `at`, and the lights circle the
    // scene's own `at`, so it stays lit. If it only sways, they stay. 360 is one seamless loop.
    float turn;
    // Under SHADE_PATH, a scene that lights itself is given no other light.
    bool is_path_traced;
} Overrides;

// Measures what staging will need. Loaders call it once, when the scene is whole.
void staging_prepare(Scene *scene);

// Why no picture can be taken with this camera, or NULL.
const char *staging_camera_fault(const Camera *camera);

// Frames a scene that has no camera in a picture `aspect` times as wide as high, lights one that
// has no light, and applies the overrides. Takes constant time. Fails if the camera is impossible.
bool staging_resolve(const Scene *scene, const Overrides *overrides, float aspect, Stage *stage,
                     Error *error);
