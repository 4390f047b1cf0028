// The values of options, from text and back to it.
#pragma once

#include "base/buffer.h"
#include "cli/options.h"

// Stores the value in the option's field. The error says what the option takes.
bool value_parse(const Option *option, const char *text, Request *request, Error *error);

// Appends the shortest text that value_parse turns into what the field holds.
void value_write(const Option *option, const Request *request, Buffer *text);

// Appends the names of a choice, with `separator` between them.
void value_write_choices(const Option *option, const char *separator, Buffer *text);
