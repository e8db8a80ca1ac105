// The one error convention: a function that can fail returns false (or NULL) and fills the
// caller's rf_error with one line that names the cause and, where there is one, the way out.
#ifndef REFOLD_ERROR_H
#define REFOLD_ERROR_H

#include <stdbool.h>

#define RF_MUST_CHECK __attribute__((warn_unused_result))
#define RF_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define RF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Errors are classified by what the caller should do.
typedef enum {
    RF_OK,
    RF_BAD_INPUT,   // the user must correct something
    RF_UNAVAILABLE, // a retry may succeed: a full disk, an unreachable broker
    RF_FATAL,       // going on would be unsafe: a damaged or misconfigured log
} rf_code;

typedef struct {
    rf_code code;
    char text[1024];
} rf_error;

// Both return false, so that a failing function can end with `return rf_fail(...)`.
bool rf_fail(rf_error *err, rf_code code, const char *format, ...) RF_PRINTF(3);
// Puts "CONTEXT: " before the text that err already holds.
bool rf_wrap(rf_error *err, const char *format, ...) RF_PRINTF(2);

#endif
