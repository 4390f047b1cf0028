// Growable arrays of any type. They start zeroed, and `free(array.items)` ends them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ARRAY(Type)             \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    } // NOLINT: Type is a type

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// Makes room for `more` further items. False when memory runs out; the array is then unchanged.
#define array_reserve(array, more)                                            \
    ((array)->capacity - (array)->count >= (more) ||                          \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (more), \
                sizeof *(array)->items))

// Appends one item. False when memory runs out.
#define array_push(array, ...) \
    (array_reserve(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

bool array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);
