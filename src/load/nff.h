// Eric Haines' Neutral File Format, the format of the Standard Procedural Databases.
#pragma once

#include "load/scanner.h"
#include "scene/build.h"

// Whether a text that begins with this word is NFF.
bool nff_begins_with(Word word);

bool nff_read(Scanner *scanner, Builder *builder);
