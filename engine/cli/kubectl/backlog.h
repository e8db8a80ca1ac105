// The requests that had been appended at some moment, and not yet admitted. Until they are, the
// state may show a resource as ready although an `apply --no-wait` has edited it.
#ifndef ENGINE_CLI_KUBECTL_BACKLOG_H
#define ENGINE_CLI_KUBECTL_BACKLOG_H

#include "engine/runtime/wait.h"

typedef struct {
    int64_t last;       // the offset of the last request; RF_NONE if there is none to wait for
    int64_t grace_ends; // 0 until only that offset is left
} cli_backlog;

// If the log won't say where its requests end, this warns, and gives an empty backlog.
cli_backlog cli_backlog_now(const rf_runtime *runtime);
// Whether all of it is admitted and folded. Call it at each turn of the loop.
bool cli_backlog_is_admitted(cli_backlog *backlog, rf_wait *wait, rf_turn *turn);

#endif
