// The scene language. docs/scenes.md describes it.
#pragma once

#include "load/scanner.h"
#include "scene/build.h"

// Paths in the text start from `folder`. If that is NULL, it may name no files.
bool language_read(Scanner scanner, const char *folder, Builder *builder, Warnings *warnings);
