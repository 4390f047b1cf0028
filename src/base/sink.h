// Writing files without ever losing one. A regular file is written under a temporary name and
// takes its place only when it is whole, keeping the old one's mode; an error or a fatal signal
// leaves the old file and no other. Links are followed. Devices and pipes are written directly.
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stddef.h>

typedef enum {
    SINK_REPLACE,
    SINK_NEVER_REPLACE // fails with EEXIST if anything has the name
} SinkMode;

// Only one may be open at a time.
typedef struct {
    int descriptor;
    const char *name;      // for messages
    bool is_temporary;     // the file is removed unless it is closed whole
    char target[PATH_MAX]; // where it then moves to, if anywhere
    int failure;           // the errno of what went wrong, such as EEXIST or EPIPE
} Sink;

// A path of "-" is standard output. The path must outlast the sink.
bool sink_open(Sink *sink, const char *path, SinkMode mode, Error *error);
bool sink_write(Sink *sink, const void *bytes, size_t size, Error *error);

// Ends an open sink. The file is kept only if `is_whole`; otherwise this is false and leaves
// `error` as it is.
bool sink_close(Sink *sink, bool is_whole, Error *error);
