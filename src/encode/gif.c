// GIF through cgif. An animation loops for ever, and stores only what changed between frames.
#include "encode/raster.h"
#include "encode/writer.h"

#include <cgif.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_DELAY = 2, // in hundredths of a second: browsers play anything shorter as 10
    CGIF_BYTES_A_PIXEL = 12,
    CGIF_BYTES_BESIDES = 1 << 18
};

typedef struct {
    CGIF *cgif;
    Buffer *out; // NULL once the file is abandoned
    size_t width, height;
    uint8_t *pixels;
} Gif;

static int append_bytes(void *context, const uint8_t *bytes, const size_t size) {
    const Gif *gif = context;
    if (!gif->out) return -1;
    buffer_append(gif->out, bytes, size);
    return 0;
}

static void free_gif(void *state) {
    Gif *gif = state;
    gif->out = NULL;
    if (gif->cgif) cgif_close(gif->cgif);
    free(gif->pixels);
    free(gif);
}

// cgif before 0.5 does not check its allocations, so see first that they would succeed.
static bool has_room_for_cgif(const Gif *gif) {
    void *volatile room =
        malloc(gif->width * gif->height * CGIF_BYTES_A_PIXEL + CGIF_BYTES_BESIDES);
    const bool has_room = room != NULL;
    free(room);
    return has_room;
}

static bool start_file(Gif *gif, const Encoding *encoding, const Palette *palette, bool has_clear) {
    // The entry after the palette's, for unpainted dots, repeats its first colour.
    uint8_t colors[PALETTE_MOST + 1][3];
    for (int slot = 0; slot <= palette->count; slot++) {
        const Srgb color = palette->colors[slot % palette->count];
        memcpy(colors[slot], (uint8_t[]){color.r, color.g, color.b}, 3);
    }
    CGIF_Config config = {.pGlobalPalette = &colors[0][0],
                          .numGlobalPaletteEntries = (uint16_t)(palette->count + has_clear),
                          .attrFlags = encoding->frames > 1 ? CGIF_ATTR_IS_ANIMATED : 0,
                          .width = (uint16_t)gif->width,
                          .height = (uint16_t)gif->height,
                          .numLoops = CGIF_INFINITE_LOOP,
                          .pWriteFn = append_bytes,
                          .pContext = gif};
    gif->cgif = cgif_newgif(&config);
    return gif->cgif != NULL;
}

// Rounding each frame's end, not its length, keeps the whole loop on time.
static uint16_t frame_delay(const Encoder *encoder) {
    const double length = fmin(fmax(100 / encoder->encoding.fps, LEAST_DELAY), UINT16_MAX);
    return (uint16_t)(llround(length * (encoder->frame + 1)) - llround(length * encoder->frame));
}

static bool add_frame(Gif *gif, const Encoder *encoder, const Art *art) {
    const int scale = encoder->encoding.scale;
    const uint8_t clear_slot = (uint8_t)art->palette->count;
    for (size_t y = 0; y < gif->height; y++) {
        uint8_t *row = gif->pixels + y * gif->width;
        if (y % (size_t)scale == 0)
            raster_slots(art->dots, (int)y / scale, scale, clear_slot, row);
        else
            memcpy(row, row - gif->width, gif->width);
    }
    CGIF_FrameConfig frame = {
        .pImageData = gif->pixels,
        .attrFlags = encoder->encoding.transparent ? CGIF_FRAME_ATTR_HAS_ALPHA : 0,
        .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
        .delay = frame_delay(encoder),
        .transIndex = clear_slot};
    return cgif_addframe(gif->cgif, &frame) == CGIF_OK;
}

static bool finish_file(Gif *gif) {
    const int result = cgif_close(gif->cgif);
    gif->cgif = NULL;
    return result == CGIF_OK;
}

bool gif_write(Encoder *encoder, const Art *art, Buffer *out, Error *error) {
    if (!encoder->state) encoder->state = calloc(1, sizeof(Gif));
    encoder->free_state = free_gif;
    Gif *gif = encoder->state;
    if (!gif) return error_out_of_memory(error);
    const Encoding *encoding = &encoder->encoding;
    gif->out = out;
    gif->width = (size_t)art->dots->width * (size_t)encoding->scale;
    gif->height = (size_t)art->dots->height * (size_t)encoding->scale;
    if (!gif->pixels) gif->pixels = malloc(gif->width * gif->height);
    const bool ok = gif->pixels && has_room_for_cgif(gif) &&
                    (gif->cgif || start_file(gif, encoding, art->palette, encoding->transparent)) &&
                    add_frame(gif, encoder, art) &&
                    (!encoder_is_at_last_frame(encoder) || finish_file(gif));
    return ok || error_out_of_memory(error);
}
