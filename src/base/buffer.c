#include "base/buffer.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_reserve(Buffer *buffer, size_t more) {
    // Always one spare byte, for the NUL of buffer_text.
    if (!buffer->failed && buffer->capacity - buffer->size <= more)
        buffer->failed = !array_grow(&buffer->bytes, &buffer->capacity, buffer->size + more + 1, 1);
    return buffer->failed ? NULL : buffer->bytes + buffer->size;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t size) {
    char *end = buffer_reserve(buffer, size);
    if (!end || size == 0) return;
    memcpy(end, bytes, size);
    buffer->size += size;
}

void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = buffer_reserve(buffer, size);
    if (!end) return;
    va_start(arguments, format);
    vsnprintf(end, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

const char *buffer_text(Buffer *buffer) {
    char *end = buffer_reserve(buffer, 0);
    if (!end) return "";
    *end = '\0';
    return buffer->bytes;
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
