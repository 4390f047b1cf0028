// The viewer's keys: one table for what they do, for its help, for --help and for the man page.
#pragma once

typedef enum {
    ACTION_NONE,
    ACTION_ORBIT,
    ACTION_ZOOM,
    ACTION_FLY,
    ACTION_RISE,
    ACTION_PAUSE,
    ACTION_RESET,
    ACTION_LIGHT,
    ACTION_AMBIENT,
    ACTION_SCENE,
    ACTION_PALETTE,
    ACTION_DITHER,
    ACTION_CELLS,
    ACTION_SHADE,
    ACTION_GRAPHICS,
    ACTION_STATUS,
    ACTION_HELP,
    ACTION_REDRAW,
    ACTION_SAVE,
    ACTION_COMMAND,
    ACTION_QUIT
} Action;

// An action goes forward or up (y = 1), back or down (y = -1), right (x = 1) or left (x = -1).
typedef struct {
    int key; // ASCII or a TERM_KEY; 0 ends the list
    int x, y;
} Stroke;

enum { KEY_ROW_MOST_STROKES = 8 };

typedef struct {
    const char *heading; // on the first row of a group, else NULL
    const char *keys;    // as people read them: ASCII, at most 12 characters
    const char *help;    // ASCII, at most 22 characters
    Action action;
    Stroke strokes[KEY_ROW_MOST_STROKES];
} KeyRow;

extern const KeyRow key_rows[];
extern const int key_row_count;

// What a key does, and in which direction. ACTION_NONE if it does nothing.
Action key_action(int key, Stroke *stroke);
