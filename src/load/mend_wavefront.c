// OBJ and MTL: continued lines are joined, lines are trimmed and plainly ended, comments and a
// byte-order mark are dropped, and the number after `illum` is made whole.
#include "load/mend.h"

#include <string.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static size_t count_triangles(const char *text) {
    size_t count = 0;
    for (const char *at = text; count <= SCENE_MOST_SHAPES && (at = strstr(at, "\nf"));) {
        size_t corners = 0;
        for (at += 2; *at && *at != '\n' && *at != '#'; at++)
            corners += is_blank(at[-1]) && (*at == '-' || (*at >= '0' && *at <= '9'));
        count += corners > 2 ? corners - 2 : 0;
    }
    return count;
}

// A backslash, a lone carriage return, or an indented line. No branch, so compilers vectorize it.
static inline bool is_odd(char c, char next) {
    return (c == '\\') | ((c == '\r') & (next != '\n')) | ((c == '\n') & is_blank(next));
}

// A quick look, which spares most large files the mending.
static bool has_odd_lines(const char *text, size_t size) {
    enum { CHUNK = 4096 };
    uint8_t found = is_blank(*text);
    for (; !found && size >= CHUNK; text += CHUNK, size -= CHUNK)
        for (int i = 0; i < CHUNK; i++) found |= is_odd(text[i], text[i + 1]);
    for (size_t i = 0; !found && i < size; i++) found = is_odd(text[i], text[i + 1]);
    return found;
}

static void append_line(const ModelFile *file, Word line, Buffer *text) {
    Scanner words = {.at = line.start};
    double model;
    const bool goes_on = line.length > 0 && line.start[line.length - 1] == '\\';
    line.length -= goes_on;
    if (*line.start == 'i' && word_is(scanner_word(&words), "illum") &&
        scanner_try_number(&words, &model))
        buffer_printf(text, "illum %.0f", model);
    else
        mend_append_line(file, line, "v", text);
    buffer_append_text(text, goes_on ? " " : "\n");
}

static bool rewrite(ModelFile *file, Scanner lines, Builder *builder) {
    Buffer text = {0};
    for (Word line; scanner_line(&lines, &line);)
        if (*line.start != '#') append_line(file, line, &text);
    return mend_replace(file, &text, builder);
}

// Rewriting would then lose the rest.
static bool meets_nul(const ModelFile *file, Scanner lines) {
    return lines.end != file->bytes + file->size;
}

bool mend_obj(ModelFile *file, Builder *builder) {
    // Counting takes time, and real files spend far more than four bytes on a triangle.
    if (file->size / 4 > SCENE_MOST_SHAPES &&
        !build_check_room(builder, count_triangles(file->bytes)))
        return false;
    mend_drop_byte_order_mark(file);
    const Scanner lines = mend_lines(file, file->bytes);
    if (meets_nul(file, lines)) return true;
    mend_choose_shift_by_lines(file, lines, "v", SIZE_MAX);
    const bool is_plain = !file->is_shifted && !has_odd_lines(file->bytes, file->size);
    return is_plain || rewrite(file, lines, builder);
}

bool mend_mtl(ModelFile *file, Builder *builder) {
    const Scanner lines = mend_lines(file, file->bytes);
    return meets_nul(file, lines) || rewrite(file, lines, builder);
}
