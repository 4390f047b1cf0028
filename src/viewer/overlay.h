// The viewer's text: the status line and the panel of keys. They use no colours, so they suit
// every theme and add none to the picture's eight.
#pragma once

#include "base/buffer.h"

#include <locale.h>

enum { STATUS_CHOICES = 4 };

typedef struct {
    const char *title;
    struct {
        char key;
        const char *name; // NULL leaves it out
    } choices[STATUS_CHOICES];
    const char *message; // in place of the choices, unless empty
    bool is_error;
    const char *activity; // may be empty
} Status;

// Appends what draws the line from the left margin, `columns` wide. Any text is safe in it.
// Here and below, the locale is a UTF-8 one, or 0 for ASCII alone.
void overlay_status(const Status *status, int columns, locale_t locale, Buffer *out);

// In cells, counted from 0.
typedef struct {
    int left, top, columns, rows;
} Area;

// Where the panel of keys lies on a screen of this size.
Area overlay_help_area(int columns, int rows);

// Appends what draws every cell of that area.
void overlay_help(int columns, int rows, locale_t locale, Buffer *out);
