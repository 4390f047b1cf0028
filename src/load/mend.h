// Model files as real programs write them, mended where Assimp would misread them, and refused
// where it would draw half a model without a word.
#pragma once

#include "base/buffer.h"
#include "load/scanner.h"
#include "scene/build.h"

typedef struct {
    char *bytes; // they may be changed, and a NUL follows them
    size_t size;
    // Assimp reads floats. If those are too coarse this far from the origin, the first point is
    // taken off all points.
    bool is_shifted;
    double shift[3];
} ModelFile;

// Each fails if the file is cut off, or has more shapes than the builder has room for. None frees
// the bytes that it replaces.
typedef bool Mender(ModelFile *file, Builder *builder);
Mender mend_obj, mend_mtl, mend_stl, mend_ply, mend_off;

// What the menders share.

enum { MEND_SAMPLES = 64 }; // points that tell whether a model is far away

#define mend_cut_off(builder) error_set((builder)->error, "the file is cut off")

void mend_drop_byte_order_mark(ModelFile *file);

// The file's lines, from `at` to its end or to a NUL.
Scanner mend_lines(const ModelFile *file, const char *at);

// Shifts the file if its first points, given as x, y and z each, call for it.
void mend_choose_shift(ModelFile *file, const double *points, size_t count);
// Likewise from up to `most` lines that hold `keyword`, if that is not NULL, and then a point.
void mend_choose_shift_by_lines(ModelFile *file, Scanner lines, const char *keyword, size_t most);

// Appends such a line with its point shifted, or any other as it is. No line end follows.
void mend_append_line(const ModelFile *file, Word line, const char *keyword, Buffer *text);

// Makes `text` the file's bytes.
bool mend_replace(ModelFile *file, Buffer *text, Builder *builder);
