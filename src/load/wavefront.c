#include "load/wavefront.h"

#include "load/scanner.h"

#include <math.h>
#include <string.h>

// A float keeps about four decimals of a number this large.
static const double FAR = 1000;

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

void wavefront_mend(Buffer *text, double shift[3]) {
    Scanner scanner;
    Error unused; // Assimp has its own way with such a file
    if (text->size == 0 || !scanner_start(&scanner, "", text->bytes, text->size, &unused)) return;
    double first[3];
    const bool is_far = starts_far_away(scanner, first);
    Buffer mended = {0};
    buffer_reserve(&mended, text->size + 1);
    for (Word line; scanner_line(&scanner, &line);)
        if (*line.start != '#') append_line(&mended, scanner, line, is_far ? first : NULL);
    if (mended.failed) {
        buffer_free(&mended);
        return;
    }
    if (is_far) memcpy(shift, first, sizeof first);
    buffer_free(text);
    *text = mended;
}
