#include "load/wavefront.h"

#include "base/file.h"
#include "base/limits.h"
#include "load/scanner.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A float keeps about three decimals of a number this large.
static const double FAR = 10000;

static bool read_vertex(Scanner *line, double point[3]) {
    return word_is(scanner_word(line), "v") && scanner_try_number(line, &point[0]) &&
           scanner_try_number(line, &point[1]) && scanner_try_number(line, &point[2]);
}

static bool starts_far_away(Scanner scanner, double point[3]) {
    for (Scanner line = scanner; !read_vertex(&line, point); line = scanner)
        if (!scanner_line(&scanner, &(Word){0})) return false;
    return fabs(point[0]) + fabs(point[1]) + fabs(point[2]) > FAR;
}

static void append_line(Buffer *mended, Scanner scanner, Word line, const double *shift) {
    const char *end = line.start + line.length;
    double numbers[3];
    Scanner vertex = scanner, illum = scanner;
    vertex.at = illum.at = line.start;
    if (shift && read_vertex(&vertex, numbers) && vertex.at <= end) {
        // The program never sets LC_NUMERIC, so these have decimal points.
        buffer_printf(mended, "v %.9g %.9g %.9g", numbers[0] - shift[0], numbers[1] - shift[1],
                      numbers[2] - shift[2]);
        line = (Word){vertex.at, (size_t)(end - vertex.at)};
    } else if (*line.start == 'i' && word_is(scanner_word(&illum), "illum") &&
               scanner_try_number(&illum, &numbers[0])) {
        buffer_printf(mended, "illum %.0f", numbers[0]);
        line.length = 0;
    }
    const bool goes_on = line.length > 0 && end[-1] == '\\';
    buffer_append(mended, line.start, line.length - goes_on);
    buffer_append_text(mended, goes_on ? " " : "\n");
}

enum { CHUNK = 1 << 16 };

// A backslash, a lone carriage return, or an indented line, in text[0] to text[CHUNK]. It has no
// branches, so compilers vectorize it.
static bool has_odd_lines(const char *text) {
    uint8_t found = 0;
    for (int i = 0; i < CHUNK; i++) {
        const char c = text[i], next = text[i + 1];
        found |= (uint8_t)((c == '\\') | ((c == '\r') & (next != '\n')) |
                           ((c == '\n') & ((next == ' ') | (next == '\t'))));
    }
    return found;
}

static bool begins_oddly(const char *text, size_t size) {
    Scanner scanner;
    Error unused;
    double first[3];
    return scanner_start(&scanner, "", text, size, &unused) &&
           (scanner.at != text || starts_far_away(scanner, first));
}

bool wavefront_needs_mending(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    char text[1 + CHUNK + 1] = "\n"; // the byte before the chunk, the chunk, and a NUL
    bool is_odd = false, is_first = true;
    for (size_t size; !is_odd && (size = fread(text + 1, 1, CHUNK, file)) > 0; is_first = false) {
        memset(text + 1 + size, 0, CHUNK - size);
        is_odd = has_odd_lines(text) || (is_first && begins_oddly(text + 1, size));
        text[0] = text[CHUNK];
    }
    fclose(file);
    return is_odd;
}

void wavefront_mend(const char *path, Buffer *mended, double shift[3]) {
    Buffer text = {0};
    Scanner scanner;
    Error unused;
    if (file_read(path, LIMIT_MODEL_BYTES, &text, &unused) &&
        scanner_start(&scanner, path, text.bytes, text.size, &unused)) {
        double first[3];
        const bool is_far = starts_far_away(scanner, first);
        for (Word line; scanner_line(&scanner, &line);)
            if (*line.start != '#') append_line(mended, scanner, line, is_far ? first : NULL);
        if (mended->failed) buffer_free(mended);
        if (is_far && mended->size) memcpy(shift, first, sizeof first);
    }
    buffer_free(&text);
}
