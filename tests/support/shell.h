// Runs the real program, and others, as a user would type them.
#pragma once

#include "base/buffer.h"

#include <stdarg.h>

typedef struct {
    int status;
    const char *out, *err; // both end with a NUL
    size_t out_size;
} ShellResult;

// Runs a bash command in this test program's scratch folder, with the program under test on PATH
// as `n88ray` and the source tree at $ROOT. The result lasts until the next call.
const ShellResult *shell_run(const char *format, ...) PRINTF_LIKE(1);

// Likewise, but the test fails unless the command succeeds.
#define shell_ok(...) shell_require_success(shell_run(__VA_ARGS__))
const ShellResult *shell_require_success(const ShellResult *result);

// Appends a bash script that sets up that folder and those variables, then runs `setup` and the
// formatted command.
void shell_compose(Buffer *script, const char *setup, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

// The path of `name` in the scratch folder. It lasts until the next call.
const char *scratch_path(const char *name);

// Writes a file there and returns scratch_path(name).
const char *scratch_write(const char *name, const void *bytes, size_t size);
const char *scratch_write_text(const char *name, const char *text);
