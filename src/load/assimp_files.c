#include "base/file.h"
#include "base/limits.h"
#include "load/assimp.h"
#include "load/isolation.h"
#include "load/scanner.h"
#include "load/wavefront.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool has_extension(const char *path, const char *extension) {
    return strcasecmp(file_extension(path), extension) == 0;
}

static bool is_usable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= LIMIT_MODEL_BYTES;
}

// A compressed format can unpack to a hundred times its size.
static void allow_for(size_t bytes) {
    isolation_allow(((size_t)768 << 20) + 100 * bytes, 4 + (unsigned)(bytes >> 18));
}

static FILE *stream_of(const struct aiFile *file) {
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *into, size_t size, size_t count) {
    return fread(into, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) {
    return (size_t)ftello(stream_of(file));
}

// A step backward comes as a huge offset.
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int whence = origin == aiOrigin_SET   ? SEEK_SET
                       : origin == aiOrigin_CUR ? SEEK_CUR
                                                : SEEK_END;
    return fseeko(stream_of(file), (off_t)offset, whence) == 0 ? aiReturn_SUCCESS
                                                               : aiReturn_FAILURE;
}

static size_t file_size(struct aiFile *file) {
    const size_t position = tell(file);
    seek(file, 0, aiOrigin_END);
    const size_t size = tell(file);
    seek(file, position, aiOrigin_SET);
    return size;
}

// If a binary PLY's data begins with the byte of a line end, Assimp takes that for a part of the
// header and misreads all that follows. So one harmless byte goes first, as an "edge": a kind of
// element that Assimp reads but does not use.
static void mend_ply(const char *path, const char *start, Buffer *mended) {
    const char *first = strstr(start, "\nelement "), *data = strstr(start, "\nend_header");
    if (!first || !data || first > data || !strstr(start, "format binary")) return;
    data = strchr(data + 1, '\n');
    if (!data++ || (*data != '\n' && *data != '\r')) return;
    const size_t first_at = (size_t)(first - start), data_at = (size_t)(data - start);
    Buffer file = {0};
    Error unused;
    if (file_read(path, LIMIT_MODEL_BYTES, &file, &unused) && file.size > data_at) {
        buffer_append(mended, file.bytes, first_at);
        buffer_append_text(mended, "\nelement edge 1\nproperty uchar padding");
        buffer_append(mended, file.bytes + first_at, data_at - first_at);
        buffer_append_text(mended, "P");
        buffer_append(mended, file.bytes + data_at, file.size - data_at);
    }
    if (mended->failed) buffer_free(mended);
    buffer_free(&file);
}

// Only a new file earns an allowance, or one that includes itself would never run out.
static bool meet_file(Import *import, const char *path, Buffer *mended) {
    struct stat status;
    FILE *stream = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!stream) return false;
    char start[8192];
    start[fread(start, 1, sizeof start - 1, stream)] = '\0';
    fclose(stream);
    import->has_met_utf16 |= scanner_has_utf16_mark(start);
    allow_for(import->bytes_opened += (size_t)status.st_size);
    // Assimp would wait for ever for the rest of the header.
    import->is_cut_off |= strncmp(start, "ply", 3) == 0 &&
                          (size_t)status.st_size < sizeof start && !strstr(start, "end_header");
    if (has_extension(path, "ply")) mend_ply(path, start, mended);
    if (has_extension(path, "mtl") || (has_extension(path, "obj") && wavefront_needs_mending(path)))
        wavefront_mend(path, mended, import->shift);
    return true;
}

// Assimp opens a file several times over.
static FILE *open_stream(Import *import, const char *path) {
    Scene *parts = &import->model->parts;
    size_t index = 0;
    while (index < parts->files.count && strcmp(parts->files.items[index], path) != 0) index++;
    if (index == parts->files.count &&
        !(array_push(&import->mended, (Buffer){0}) && scene_note_file(parts, path) &&
          meet_file(import, path, &import->mended.items[index])))
        return NULL;
    if (import->is_cut_off) return NULL;
    const Buffer *mended = &import->mended.items[index];
    return mended->size ? fmemopen(mended->bytes, mended->size, "rb") : fopen(path, "rb");
}

static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode) {
    Import *import = (Import *)files->UserData;
    char *path = is_usable(name) ? strdup(name) : import_find_file(import, name);
    if (has_extension(name, "mtl")) {
        import->has_library |= path != NULL;
        if (!import->missing_library) import->missing_library = strdup(name);
    }
    FILE *stream = path && mode[0] == 'r' ? open_stream(import, path) : NULL;
    free(path);
    struct aiFile *file = stream ? malloc(sizeof *file) : NULL;
    if (file)
        *file = (struct aiFile){.ReadProc = read_items,
                                .TellProc = tell,
                                .FileSizeProc = file_size,
                                .SeekProc = seek,
                                .UserData = (char *)stream};
    else if (stream)
        fclose(stream);
    return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    if (file) fclose(stream_of(file));
    free(file);
}

struct aiFileIO import_files(Import *import) {
    allow_for(0);
    return (struct aiFileIO){open_file, close_file, (char *)import};
}

// Adds one step to the path, in the letter case that the folder has it.
static void append_step(Buffer *path, const char *step, size_t length) {
    DIR *folder = opendir(buffer_text(path));
    buffer_printf(path, "/%.*s", (int)length, step);
    struct stat status;
    if (folder && stat(buffer_text(path), &status) != 0 && !path->failed)
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (word_is((Word){step, length}, entry->d_name))
                memcpy(path->bytes + path->size - length, entry->d_name, length);
    if (folder) closedir(folder);
}

static char *find_below(const char *folder, const char *steps) {
    Buffer path = {0};
    buffer_append_text(&path, folder);
    while (*(steps += strspn(steps, "/\\"))) {
        const size_t length = strcspn(steps, "/\\");
        append_step(&path, steps, length);
        steps += length;
    }
    if (is_usable(buffer_text(&path))) return path.bytes;
    buffer_free(&path);
    return NULL;
}

// The whole name from the model's folder, then ever shorter ends of it.
static char *find_end(const char *folder, const char *name) {
    for (;; name += strcspn(name, "/\\") + 1) {
        char *path = find_below(folder, name);
        if (path || !strpbrk(name, "/\\")) return path;
    }
}

// glTF and COLLADA name files by URI, so a space is %20.
static void decode_uri(const char *uri, char *name, size_t size) {
    for (; *uri && size > 1; size--) {
        uint32_t byte;
        const bool is_escape = *uri == '%' && word_to_hex((Word){uri + 1, 2}, &byte);
        *name++ = (char)(is_escape ? (char)byte : *uri);
        uri += is_escape ? 3 : 1;
    }
    *name = '\0';
}

char *import_find_file(const Import *import, const char *name) {
    if (name[0] == '/' && is_usable(name)) return strdup(name);
    char model[PATH_MAX], decoded[PATH_MAX];
    snprintf(model, sizeof model, "%s", import->path);
    const char *folder = dirname(model);
    decode_uri(name, decoded, sizeof decoded);
    char *path = find_end(folder, name);
    return path ? path : find_end(folder, decoded);
}
