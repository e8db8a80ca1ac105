// Decodes and folds single journal records.
#include "engine/query/records.h"

#include <inttypes.h>

bool rf_record_decode(rf_codec *codec, rf_arena *arena, const rf_record *record, rf_event *event,
                      rf_error *err) {
    return rf_event_decode(codec, arena, record->value, event, err) ||
           rf_wrap(err, "journal partition %d, offset %" PRId64, record->partition, record->offset);
}

bool rf_record_fold(rf_codec *codec, rf_arena *arena, rf_state *state, const rf_record *record,
                    rf_event *event, rf_error *err) {
    rf_verdict verdict;
    return rf_record_decode(codec, arena, record, event, err) &&
           rf_fold(state, record->partition, record->offset, event, &verdict, err);
}
