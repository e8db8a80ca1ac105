// Finds named resources on a long journal without folding all of it. It reads just their part of
// the snapshot, if there is one, and folds just their partitions.
#ifndef ENGINE_RUNTIME_PARTIAL_FOLD_H
#define ENGINE_RUNTIME_PARTIAL_FOLD_H

#include "engine/query/search.h"
#include "engine/runtime/snapshot_cache.h"

// Sets *found to a partial state, in which rf_search_run finds every name as it would in the whole
// state. Only those resources and `paused` can be trusted. Sets NULL if the whole state is needed,
// as it is to explain a missing name. Either way the log is no longer being read.
RF_MUST_CHECK bool rf_fold_named(rf_log *log, const rf_search *search,
                                 const rf_snapshot_options *snapshots, int64_t deadline,
                                 rf_state **found, rf_error *err);

#endif
