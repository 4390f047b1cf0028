// Reading whole files.
#pragma once

#include "base/buffer.h"

// Reads `path`, or standard input for "-", into an empty buffer, with a NUL after the last byte.
// Refuses more than `limit` bytes. The caller frees the buffer in either case.
bool file_read(const char *path, size_t limit, Buffer *contents, Error *error);

// What follows the last dot of the file's name, or "".
const char *file_extension(const char *path);
