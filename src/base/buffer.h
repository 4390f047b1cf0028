// A growable run of bytes. It starts zeroed. Running out of memory sets `failed` and makes later
// writes do nothing, so a writer checks once, at the end.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char *bytes;
    size_t size, capacity;
    bool failed;
} Buffer;

// Room for `more` bytes at the end, or NULL. The caller adds what it wrote to `size`.
char *buffer_reserve(Buffer *buffer, size_t more);
void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
// The bytes as a C string, or "" after a failure. The NUL does not count in `size`.
const char *buffer_text(Buffer *buffer);
void buffer_free(Buffer *buffer);
