// A scene made ready for rays. It is read-only, and points into the scene, which must outlive it
// and stay where it is.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "scene/scene.h"

typedef struct World World;

// NULL on failure.
World *world_build(const Scene *scene, Pool *pool, Error *error);
void world_free(World *world);
