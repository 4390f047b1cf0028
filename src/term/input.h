// Tells keys, mouse reports and replies apart in the bytes that a terminal sends. Sequences may
// arrive in pieces, and those that mean nothing here are swallowed whole.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Keys are their ASCII codes, or these.
enum { TERM_KEY_ESCAPE = 0x1b, TERM_KEY_UP = 0x100, TERM_KEY_DOWN, TERM_KEY_RIGHT, TERM_KEY_LEFT };

typedef enum {
    TERM_EVENT_NONE,
    TERM_EVENT_KEY,
    TERM_EVENT_PRESS, // of a mouse button, at cell (x, y)
    TERM_EVENT_DRAG,  // to cell (x, y)
    TERM_EVENT_WHEEL_UP,
    TERM_EVENT_WHEEL_DOWN,
    TERM_EVENT_READY,       // the answer to "CSI 5 n"
    TERM_EVENT_POSITION,    // the answer to "CSI 6 n"
    TERM_EVENT_ATTRIBUTES,  // the answer to "CSI c"
    TERM_EVENT_SIXEL_LIMIT, // at most x by y pixels
    TERM_EVENT_CELL_SIZE,   // x by y pixels
    TERM_EVENT_KITTY_OK
} TermEventKind;

typedef struct {
    TermEventKind kind;
    int key;
    int x, y;
    bool has_sixel; // among the attributes
} TermEvent;

typedef enum {
    TERM_IN_GROUND,
    TERM_IN_ESCAPE,
    TERM_IN_SEQUENCE,
    TERM_IN_OLD_MOUSE,
    TERM_IN_STRING
} TermParserState;

// Starts zeroed.
typedef struct {
    TermParserState state;
    int length;
    char body[128]; // what followed the sequence's introducer
} TermParser;

// The event that this byte completes, if any. Safe in a signal handler.
TermEvent term_parse(TermParser *parser, uint8_t byte);
