// The journal as raw records, for code that reads it without a worker.
#ifndef ENGINE_QUERY_RECORDS_H
#define ENGINE_QUERY_RECORDS_H

#include "refold/codec.h"
#include "refold/log.h"
#include "refold/state.h"

// False, with the error set, ends the scan.
typedef bool rf_record_visitor(void *context, const rf_record *record, rf_error *err);

// Visits every record of the journal, from its start. A scan waits for I/O, which queries never do
// themselves, so a query that needs one is handed this function: see engine/runtime/scan.h.
typedef bool rf_journal_scan(rf_log *log, rf_record_visitor *visit, void *context, rf_error *err);

// As rf_event_decode, but an error names the record's partition and offset.
RF_MUST_CHECK bool rf_record_decode(rf_codec *codec, rf_arena *arena, const rf_record *record,
                                    rf_event *event, rf_error *err);
// Decodes the record into *event, and folds it into the state.
RF_MUST_CHECK bool rf_record_fold(rf_codec *codec, rf_arena *arena, rf_state *state,
                                  const rf_record *record, rf_event *event, rf_error *err);

#endif
