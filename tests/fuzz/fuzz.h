// What the fuzz targets share. Each is one fuzz_*.c: see fuzz.mk.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define FUZZ_REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "untrue: %s\n", #condition), abort()))

// A copy with a NUL after it and nothing more, so that ASan sees any read beyond.
static inline char *fuzz_copy(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    FUZZ_REQUIRE(text);
    return memcpy(text, bytes, size);
}

static inline void fuzz_require_one_line(const char *text) {
    FUZZ_REQUIRE(*text != '\0');
    for (; *text; text++) FUZZ_REQUIRE((uint8_t)*text >= ' ' && *text != 0x7f);
}
