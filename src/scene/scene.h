// A scene as plain data.
#pragma once

#include "base/array.h"
#include "base/names.h"
#include "image/picture.h"
#include "scene/material.h"
#include "scene/shape.h"
#include "scene/stage.h"

// Of all shapes together.
enum { SCENE_MOST_SHAPES = 1 << 24 };

typedef enum {
    SHADE_LIT,
    SHADE_PATH,
    SHADE_AO,
    SHADE_DEPTH,
    SHADE_NORMAL,
    SHADE_UV,
    SHADE_EDGE,
    SHADE_COUNT
} Shade;

typedef struct {
    Stage stage; // as the file gave it: scene/staging.h completes it
    Background background;
    Shade shade; // unless the user asks for another
    ARRAY(Material) materials;
    ARRAY(Picture) pictures;
    ARRAY(Sphere) spheres;
    ARRAY(Triangle) triangles;
    ARRAY(TriangleDetail) details;
    ARRAY(Quadric) quadrics;
    ARRAY(Plane) planes;
} Scene;

Names shade_names(void);

// An empty scene with the language's defaults.
void scene_init(Scene *scene);
void scene_free(Scene *scene);
