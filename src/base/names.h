// Looking up what a user typed, and guessing what was meant. Letter case never matters.
#pragma once

#include <stddef.h>

// A view of any table whose rows begin with a `const char *` name, or of a plain array of names.
typedef struct {
    const void *rows;
    size_t row_size;
    int count;
} Names;

#define NAMES(table) ((Names){table, sizeof *(table), (int)(sizeof(table) / sizeof *(table))})

const char *names_at(Names names, int index);

// The index of the name that the `length` bytes of `word` spell, or -1.
int names_find(Names names, const char *word, size_t length);

// The name that takes the fewest slips of the finger to turn into `word`, or NULL if none is near.
const char *names_nearest(Names names, const char *word, size_t length);
