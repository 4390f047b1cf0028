// Notices that files have changed, by looking at them by name. That works for an editor that saves
// by rename, for links, and on network drives.
#pragma once

#include "base/buffer.h"

// Starts zeroed.
typedef struct {
    Buffer paths;            // each ends with a NUL
    uint64_t loaded, latest; // digests of the files' states
} Watch;

void watch_clear(Watch *watch);

// Adds a file whose reading began `age` seconds ago. A pipe or device can't be read twice, so it
// is left out, and so is "".
void watch_add(Watch *watch, const char *path, double age);

bool watch_is_empty(const Watch *watch);

// True once for each change, at the first look that finds the files as the look before did. So a
// file is seldom read while half written.
bool watch_look(Watch *watch);

// Makes the files count as changed.
void watch_doubt(Watch *watch);

void watch_free(Watch *watch);
