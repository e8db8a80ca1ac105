// Folds a long journal, and works out its digests, on two threads. Partitions fold independently,
// so each thread takes half of them, with its own state and its own connection to the log.
#ifndef ENGINE_RUNTIME_PARALLEL_FOLD_H
#define ENGINE_RUNTIME_PARALLEL_FOLD_H

#include "refold/log.h"
#include "refold/state.h"

// `options` are those that opened `log`. Returns the whole state, and sets *events to how many it
// folded. Returns NULL if the journal is short or anything goes wrong: the caller then folds with a
// worker, which reports errors properly.
rf_state *rf_fold_in_parallel(rf_log *log, const rf_log_options *options, int64_t deadline,
                              uint64_t *events);

#endif
