// Runs a program that prints credentials, such as AWS's credential_process. It writes to a file in
// memory, so the loop never waits for it.
#ifndef ADAPTERS_CLOUD_SUBPROCESS_H
#define ADAPTERS_CLOUD_SUBPROCESS_H

#include "refold/text.h"

#include <sys/types.h>

enum { RF_SUBPROCESS_LOOK_EVERY = 20 }; // how often to ask whether it has ended

typedef struct {
    pid_t pid; // also its process group's id; 0 unless it runs
    int output;
} rf_subprocess;

// Starts a shell command, with no input.
RF_MUST_CHECK bool rf_subprocess_start(rf_subprocess *process, const char *line);
// False while it runs. Otherwise gives its exit status, and up to 64 KiB of output with a NUL
// after.
bool rf_subprocess_collect(rf_subprocess *process, rf_arena *arena, int *status, rf_bytes *output);
void rf_subprocess_stop(rf_subprocess *process); // kills its group, if it still runs

#endif
