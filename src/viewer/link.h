// Sends frames no faster than the terminal shows them. Over ssh a write succeeds long before its
// bytes are seen, so each frame ends with a question, and the answer tells that it has been shown.
// A terminal that never answers is held back only by its writes blocking.
#pragma once

#include "base/buffer.h"

enum { LINK_MOST_UNANSWERED = 16 };

// Starts zeroed.
typedef struct {
    Buffer frame; // to be filled while link_is_ready, and then sent
    size_t written;
    bool has_asked, has_answered;
    int unanswered, most_unanswered;
    double ask_times[LINK_MOST_UNANSWERED]; // the oldest first
    double round_trip, slowest;             // the least and the greatest delay of an answer
    size_t unseen;                          // at most so many bytes have yet to be shown
    bool has_stalled;
    int answers_given_up; // in a row
} Link;

// When the next frame may go, unless an answer comes sooner. CLOCK_NEVER while one is half written.
double link_ready_time(const Link *link);
bool link_is_ready(const Link *link);

// These are false if the terminal is gone.
bool link_send(Link *link);
bool link_write_more(Link *link);

bool link_is_writing(const Link *link);
void link_note_answer(Link *link);

// After the program was stopped: forgets the frame in hand, and the questions.
void link_restart(Link *link);
void link_free(Link *link);
