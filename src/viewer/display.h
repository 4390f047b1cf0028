// What the screen shows, and the fewest bytes that bring it up to date.
#pragma once

#include "frame/export.h"
#include "viewer/overlay.h"

typedef struct {
    int columns, rows;
    bool has_status; // on the last row
    bool has_help;   // over cells, or instead of pixels
} Layout;

// Starts zeroed but for `locale`, which is as overlay.h wants it.
typedef struct {
    locale_t locale;

    // The newest picture: cells, or encoded pixels.
    Format format;
    Cells cells;
    Palette palette;
    AnsiStyle style;
    CellMode mode;
    Buffer pixels;
    int columns, rows; // that it covers
    bool has_holes;    // through which older pixels would show
    bool is_new;

    // What the terminal has been sent.
    bool is_known;
    Layout layout;
    Cells screen, shown;
    Buffer status, shown_status;
    bool shows_kitty;
} Display;

// Keeps a copy of a picture for the next update. Pixels take cells of the given size.
bool display_set_picture(Display *display, const Settings *settings, const FrameResult *result,
                         int cell_width, int cell_height, Error *error);

// Makes the next update draw everything.
void display_forget(Display *display);

// Appends what brings the screen up to date: nothing if it is right. The picture is centred.
void display_update(Display *display, Layout layout, const Status *status, Buffer *out);

void display_free(Display *display);
