// Passes over the journal's records as bytes, without a worker.
#ifndef ENGINE_RUNTIME_SCAN_H
#define ENGINE_RUNTIME_SCAN_H

#include "refold/codec.h"
#include "refold/log.h"
#include "refold/state.h"

// False, with the error set, ends the scan.
typedef bool cli_visitor(void *context, const rf_record *record, rf_error *err);

// Visits all that the journal holds, from its start. Whoever reads the log next must say from
// where.
RF_MUST_CHECK bool cli_scan(rf_log *log, cli_visitor *visit, void *context, rf_error *err);
// Goes on, to the journal's present end.
RF_MUST_CHECK bool cli_scan_more(rf_log *log, cli_visitor *visit, void *context, rf_error *err);
// Folds the wanted partitions on to their ends, counting the events, and then stops reading.
RF_MUST_CHECK bool cli_fold_some(rf_log *log, rf_state *state, const bool *wanted, int64_t deadline,
                                 uint64_t *events, rf_error *err);
// Whether a short cut is worth its while, to judge by partition 0.
bool cli_log_is_long(rf_log *log);
// Polls once, and then sleeps for as long as the log has nothing to do, or until *done.
RF_MUST_CHECK bool cli_scan_step(rf_log *log, const rf_log_sink *sink, const bool *done,
                                 rf_error *err);

// As rf_event_decode, naming the record's position in the error.
RF_MUST_CHECK bool cli_decode(rf_codec *codec, rf_arena *arena, const rf_record *record,
                              rf_event *event, rf_error *err);
RF_MUST_CHECK bool cli_fold(rf_codec *codec, rf_arena *arena, rf_state *state,
                            const rf_record *record, rf_event *event, rf_error *err);

#endif
