// Finds named resources on a long journal without folding all of it: from their pages of the
// snapshot, if there is one, and their own partitions.
#ifndef ENGINE_RUNTIME_PARTIAL_FOLD_H
#define ENGINE_RUNTIME_PARTIAL_FOLD_H

#include "engine/query/search.h"
#include "refold/log.h"

// Gives a partial state, in which cli_query_run finds every name as it would in the whole one. Only
// those resources and `paused` are right. Gives NULL if the whole state is needed, if only to say
// why a name is missing. Either way the log is no longer being read.
RF_MUST_CHECK bool cli_lookup(const cli_query *query, rf_log *log, int64_t deadline,
                              rf_state **found, rf_error *err);

#endif
