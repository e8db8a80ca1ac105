// Reads the journal's records without a worker, on a loop that has the log as its only source.
#ifndef ENGINE_RUNTIME_SCAN_H
#define ENGINE_RUNTIME_SCAN_H

#include "engine/query/records.h"
#include "engine/runtime/loop.h"

// Visits all that the journal holds, from its start. Whoever reads the log next must give it their
// own starting offsets.
RF_MUST_CHECK rf_journal_scan rf_scan;
// Continues the last scan, to the journal's present end.
RF_MUST_CHECK rf_journal_scan rf_scan_more;
// Folds the wanted partitions from where the state has them to their ends, and then stops reading.
// Sets *events to how many it folded.
RF_MUST_CHECK bool rf_fold_partitions(rf_log *log, rf_state *state, const bool *wanted,
                                      int64_t deadline, uint64_t *events, rf_error *err);
// Whether the journal is long enough for a shortcut to pay. Judges by partition 0.
bool rf_journal_is_long(rf_log *log);
// Polls the log into the sink until `done` returns true.
RF_MUST_CHECK bool rf_poll_log_until(rf_log *log, const rf_log_sink *sink, rf_loop_done *done,
                                     void *context, rf_error *err);

#endif
