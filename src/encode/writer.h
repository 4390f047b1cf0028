// What a format must supply: one function, and its row in the table of format.c.
#pragma once

#include "encode/ansi.h"
#include "encode/encoder.h"

struct Encoder {
    Encoding encoding;
    int frame;   // the one being written
    void *state; // what a format keeps from frame to frame
    void (*free_state)(void *state);
};

// Appends one frame. Running out of memory for `out` is the caller's to report.
typedef bool Writer(Encoder *encoder, const Art *art, Buffer *out, Error *error);

Writer ansi_write, cast_write, cp437_write, gif_write, html_write, kitty_write, pfm_write,
    png_write, ppm_write, ppm_text_write, sixel_write;

Writer *format_writer(Format format);

static inline bool encoder_is_at_last_frame(const Encoder *encoder) {
    return encoder->frame == encoder->encoding.frames - 1;
}

static inline AnsiStyle encoder_ansi_style(const Encoder *encoder, const Art *art) {
    return (AnsiStyle){art->palette, encoder->encoding.color, encoder->encoding.only_ascii};
}
