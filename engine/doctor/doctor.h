// `refold doctor`: checks that a worker could do its job here, and changes nothing.
#ifndef ENGINE_DOCTOR_DOCTOR_H
#define ENGINE_DOCTOR_DOCTOR_H

#include "engine/runtime/runtime.h"

typedef enum {
    RF_CHECK_OK,
    RF_CHECK_SKIPPED, // there is nothing to check, or an earlier failure is in the way
    RF_CHECK_WARNING,
    RF_CHECK_FAILED,
} rf_check_result;

typedef struct {
    rf_runtime_options runtime; // of a reader; its keys must not be RF_KEYS_OWN
    const char *key_file;       // NULL if there is none
    bool key_file_given;        // the user named it, so it must exist
    const char *changes_queue;  // a URL, or NULL
    // Called as each finding is made: at least once for each check. `line` is one safe line.
    void (*report)(void *context, const char *check, rf_check_result result, const char *line);
    void *context;
} rf_doctor_options;

// Runs every check, whatever the earlier ones found. Returns how many findings were failures.
size_t rf_doctor_run(const rf_doctor_options *options);

#endif
