// Portable float maps: linear light as it was traced, with rows from the bottom.
#include "encode/raster.h"
#include "encode/writer.h"

#include <string.h>

bool pfm_write(Encoder *encoder, const Art *art, Buffer *out, Error *error) {
    const Film *film = art->film;
    const int scale = encoder->encoding.scale, height = film->height * scale;
    // The sign of the last number gives the byte order.
    buffer_printf(out, "PF\n%d %d\n%s\n", film->width * scale, height,
                  __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0");
    const size_t row_size = (size_t)film->width * (size_t)scale * sizeof(Rgb);
    char *row = buffer_reserve(out, row_size * (size_t)height);
    if (!row) return error_out_of_memory(error);
    for (int y = height - 1; y >= 0; y--, row += row_size) {
        for (int x = 0; x < film->width; x++) {
            const float cover = film->cover ? film->cover[film_index(film, x, y / scale)] : 1;
            const Rgb color = color_scale(film_get(film, x, y / scale), cover);
            memcpy(row + (size_t)x * sizeof color, &color, sizeof color);
        }
        raster_widen(row, film->width, sizeof(Rgb), scale);
        out->size += row_size;
    }
    return true;
}
