// The journal as it stood at a moment. docs/reference/commands.md defines the cut.
#ifndef ENGINE_QUERY_MOMENT_H
#define ENGINE_QUERY_MOMENT_H

#include "engine/cli/tables.h"
#include "refold/log.h"

// Reads PARTITION:OFFSET.
bool cli_position_parse(const char *text, int32_t *partition, int64_t *offset);

// A read-only view of `log` that ends at the moment which the flag gives, and that moment's time.
// Takes the log, even on failure.
rf_log *cli_cut(rf_log *log, const cli_args *args, cli_flag flag, int64_t *time, rf_error *err);

#endif
