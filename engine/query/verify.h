// Checks the digests that sweeps recorded against a fold from the start.
#ifndef ENGINE_QUERY_VERIFY_H
#define ENGINE_QUERY_VERIFY_H

#include "engine/cli/tables.h"

// Reads the log for itself. If a digest differs, fails and names the earliest that does.
RF_MUST_CHECK bool cli_verify(const cli_args *args, size_t *checked, rf_error *err);

#endif
