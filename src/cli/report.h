// What the program tells its caller: lines on standard error, and the exit status.
#pragma once

#include "base/buffer.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_BAD_USAGE } Status;

// Returns `status`.
Status report_error(Status status, const Error *error);

void report_warnings(const Warnings *warnings);

// Writes the text to standard output, and frees it.
Status report_text(Buffer *text);
