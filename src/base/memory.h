// Advice to the system about memory.
#pragma once

#include <stddef.h>

// Says that a fresh block will soon be filled. Where the system has huge pages, a large block then
// takes a fraction of the time to touch. Not for a block that will grow: realloc would copy it.
void memory_will_fill(void *block, size_t size);
