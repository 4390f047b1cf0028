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

typedef struct {
    struct aiFile calls;
    Import *import;
    char *path;
    // Assimp opens files just to see if they are there, so these wait for the first use.
    bool is_read;
    Buffer contents;
    size_t position;
} OpenFile;

static bool has_extension(const char *path, const char *extension) {
    return strcasecmp(file_extension(path), extension) == 0;
}

static bool is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// A compressed format can unpack to a hundred times its size.
static void allow_for(size_t bytes) {
    isolation_allow(((size_t)768 << 20) + 100 * bytes, 4 + (unsigned)(bytes >> 18));
}

static OpenFile *ready(struct aiFile *calls) {
    OpenFile *file = (OpenFile *)calls;
    if (file->is_read) return file;
    file->is_read = true;
    Import *import = file->import;
    Error unused; // Assimp reports a file that is empty
    if (!file_read(file->path, LIMIT_MODEL_BYTES, &file->contents, &unused))
        file->contents.size = 0;
    import->has_met_utf16 |=
        file->contents.size > 0 && scanner_has_utf16_mark(file->contents.bytes);
    // Only a new file earns more, or one that includes itself would never run out.
    const size_t known = import->model->parts.files.count;
    if (scene_note_file(&import->model->parts, file->path) &&
        import->model->parts.files.count > known)
        allow_for(import->bytes_opened += file->contents.size);
    if (has_extension(file->path, "obj") || has_extension(file->path, "mtl"))
        wavefront_mend(&file->contents, import->shift);
    return file;
}

static size_t read_items(struct aiFile *calls, char *into, size_t size, size_t count) {
    OpenFile *file = ready(calls);
    const size_t left = file->contents.size - file->position;
    if (size == 0 || left == 0) return 0;
    const size_t bytes = count > left / size ? left : size * count;
    memcpy(into, file->contents.bytes + file->position, bytes);
    file->position += bytes;
    return bytes / size;
}

static size_t tell(struct aiFile *calls) {
    return ready(calls)->position;
}

static size_t file_size(struct aiFile *calls) {
    return ready(calls)->contents.size;
}

// A step backward comes as a huge offset, which wraps round.
static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    OpenFile *file = ready(calls);
    if (origin == aiOrigin_CUR) offset += file->position;
    if (origin == aiOrigin_END) offset += file->contents.size;
    file->position = offset < file->contents.size ? offset : file->contents.size;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode) {
    Import *import = (Import *)files->UserData;
    char *path = is_regular(name) ? strdup(name) : import_find_file(import, name);
    if (has_extension(name, "mtl")) {
        import->has_library |= path != NULL;
        if (!import->missing_library) import->missing_library = strdup(name);
    }
    OpenFile *file = path && mode[0] == 'r' ? malloc(sizeof *file) : NULL;
    if (!file) return free(path), NULL;
    *file = (OpenFile){.calls = {.ReadProc = read_items,
                                 .TellProc = tell,
                                 .FileSizeProc = file_size,
                                 .SeekProc = seek},
                       .import = import,
                       .path = path};
    return &file->calls;
}

static void close_file(struct aiFileIO *files, struct aiFile *calls) {
    (void)files;
    OpenFile *file = (OpenFile *)calls;
    if (!file) return;
    buffer_free(&file->contents);
    free(file->path);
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
    if (is_regular(buffer_text(&path))) return path.bytes;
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
    if (name[0] == '/' && is_regular(name)) return strdup(name);
    char model[PATH_MAX], decoded[PATH_MAX];
    snprintf(model, sizeof model, "%s", import->path);
    const char *folder = dirname(model);
    decode_uri(name, decoded, sizeof decoded);
    char *path = find_end(folder, name);
    return path ? path : find_end(folder, decoded);
}
