// Scenes from built-in names, scene files, NFF files, 3D models and standard input.
#pragma once

#include "base/buffer.h"
#include "scene/scene.h"

// `input` is a path, "-", or the name of a built-in or the user's scene. `path` gets the file that
// was read, or stays empty. The caller frees the scene in either case.
bool scene_load(const char *input, Scene *scene, Buffer *path, Warnings *warnings, Error *error);

// Appends the same input as text that loads to the same scene.
bool scene_show(const char *input, Buffer *text, Error *error);
