#include "viewer/watch.h"

#include "base/array.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

static uint64_t digest_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++) digest = (digest + facts[i]) * 0x9e3779b97f4a7c15U;
    return digest;
}

static double seconds_since(struct timespec time) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)(now.tv_sec - time.tv_sec) + 1e-9 * (double)(now.tv_nsec - time.tv_nsec);
}

void watch_clear(Watch *watch) {
    watch->paths.size = 0;
    watch->loaded = watch->latest = 0;
}

void watch_add(Watch *watch, const char *path, double age) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
    buffer_append(&watch->paths, path, strlen(path) + 1);
    const double since = seconds_since(status.st_ctim);
    const bool changed_while_read = since >= 0 && since < age;
    const uint64_t digest = digest_of(path);
    watch->latest += digest;
    if (!changed_while_read) watch->loaded += digest;
}

bool watch_is_empty(const Watch *watch) {
    return watch->paths.size == 0;
}

bool watch_look(Watch *watch) {
    uint64_t digest = 0;
    for (size_t at = 0; at < watch->paths.size; at += strlen(watch->paths.bytes + at) + 1)
        digest += digest_of(watch->paths.bytes + at);
    const bool has_settled = digest != watch->loaded && digest == watch->latest;
    watch->latest = digest;
    if (has_settled) watch->loaded = digest;
    return has_settled;
}

void watch_doubt(Watch *watch) {
    watch->loaded = ~watch->latest;
}

void watch_free(Watch *watch) {
    buffer_free(&watch->paths);
}
