// Formats error messages into an rf_error's fixed buffer.
#include "refold/error.h"

#include "refold/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Where to end text that was cut at `size` bytes, so that no character is split.
static size_t whole_characters(const char *text, size_t size) {
    size_t last = size - 1;
    while (size - last < 4 && (text[last] & 0xC0) == 0x80)
        last--;
    return rf_is_utf8((rf_bytes){text + last, size - last}) ? size : last;
}

bool rf_fail(rf_error *err, rf_code code, const char *format, ...) {
    char text[sizeof err->text]; // an argument may point into err
    va_list args;
    va_start(args, format);
    int size = vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (size >= (int)sizeof text)
        text[whole_characters(text, sizeof text - 1)] = '\0';
    memcpy(err->text, text, strlen(text) + 1);
    err->code = code;
    return false;
}

bool rf_wrap(rf_error *err, const char *format, ...) {
    char context[sizeof err->text];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(context, sizeof context, format, args);
    va_end(args);
    return rf_fail(err, err->code, "%s: %s", context, err->text);
}
