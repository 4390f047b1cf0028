#include "cli/report.h"

#include "base/sink.h"

#include <errno.h>
#include <stdio.h>

Status report_error(Status status, const Error *error) {
    // Editors jump to a "file:line:column:" only at the start of a line.
    fprintf(stderr, "%s%s\n", error->has_place ? "" : "n88ray: ", error->text);
    return status;
}

void report_warnings(const Warnings *warnings) {
    for (int i = 0; i < warnings->count; i++)
        fprintf(stderr, "n88ray: %s\n", warnings->lines[i].text);
}

Status report_text(Buffer *text) {
    Error error;
    Sink sink = {0};
    bool ok =
        text->failed ? error_out_of_memory(&error) : sink_open(&sink, "-", SINK_REPLACE, &error);
    if (ok) ok = sink_close(&sink, sink_write(&sink, text->bytes, text->size, &error), &error);
    buffer_free(text);
    return ok || sink.failure == EPIPE ? STATUS_OK : report_error(STATUS_FAILED, &error);
}
