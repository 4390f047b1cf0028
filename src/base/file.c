#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_size(const char *path, size_t limit, Error *error) {
    return error_set(error, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

static bool read_all(int descriptor, const char *path, size_t limit, Buffer *contents,
                     Error *error) {
    enum { STEP = 1 << 16 };
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uintmax_t)status.st_size > limit) return refuse_size(path, limit, error);
        buffer_reserve(contents, (size_t)status.st_size + STEP);
    }
    for (;;) {
        char *end = buffer_reserve(contents, STEP);
        if (!end) return error_out_of_memory(error);
        const ssize_t got = read(descriptor, end, STEP);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) return error_set(error, "%s: %s", path, strerror(errno));
        if (got == 0) {
            *end = '\0';
            return true;
        }
        contents->size += (size_t)got;
        if (contents->size > limit) return refuse_size(path, limit, error);
    }
}

bool file_read(const char *path, size_t limit, Buffer *contents, Error *error) {
    if (strcmp(path, "-") == 0) return read_all(STDIN_FILENO, "<stdin>", limit, contents, error);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) return error_set(error, "%s: %s", path, strerror(errno));
    const bool ok = read_all(descriptor, path, limit, contents, error);
    close(descriptor);
    return ok;
}

const char *file_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}
