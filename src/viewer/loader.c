#include "viewer/loader.h"

#include "base/thread.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct Loader {
    atomic_bool is_released; // by the thread or by its owner; the second to do so frees it
    pthread_t thread;
    Source *source;
    Warnings warnings;
    Error error;
    char input[];
};

static void release(Loader *loader) {
    if (!atomic_exchange(&loader->is_released, true)) return;
    source_free(loader->source);
    free(loader);
}

static void *load(void *argument) {
    Loader *loader = argument;
    loader->source = source_open(loader->input, NULL, &loader->warnings, &loader->error);
    release(loader);
    return NULL;
}

Loader *loader_start(const char *input, Error *error) {
    const size_t size = strlen(input) + 1;
    Loader *loader = calloc(1, sizeof *loader + size);
    if (loader) {
        memcpy(loader->input, input, size);
        if (thread_start(&loader->thread, NULL, load, loader)) return loader;
    }
    free(loader);
    (void)error_out_of_memory(error);
    return NULL;
}

bool loader_is_done(const Loader *loader) {
    return loader->is_released;
}

Source *loader_finish(Loader *loader, Warnings *warnings, Error *error) {
    pthread_join(loader->thread, NULL);
    Source *source = loader->source;
    *warnings = loader->warnings;
    *error = loader->error;
    free(loader);
    return source;
}

void loader_abandon(Loader *loader) {
    pthread_detach(loader->thread);
    release(loader);
}
