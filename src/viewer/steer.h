// Moves the camera and the light. Every move is kept as overrides, in round numbers, so that a
// command line can repeat it exactly.
#pragma once

#include "scene/staging.h"

typedef struct {
    const Scene *scene;
    float aspect;
    Overrides *overrides;
} Steering;

// Each of these is false, and changes nothing, if it would lead to an impossible camera.

// Circles the point looked at by so many degrees, stopping short of straight above or below.
bool steer_orbit(Steering steering, float right, float up);
bool steer_light(Steering steering, float right, float up);

// Makes everything look `factor` times as large.
bool steer_zoom(Steering steering, float factor);

// Moves the camera along its own right, up and forward, in shares of the distance that it looks.
bool steer_fly(Steering steering, Vec shares);

bool steer_ambient(Steering steering, float change);
