// Answers refused requests on P.rejected. The answers are taken from the journal, so they are right
// whichever worker judged the request. Any worker may have to take over admission, so every worker
// keeps each answer until an `Admitted` marker shows that it has been given.
#ifndef ENGINE_WORKER_ADMISSION_REFUSALS_H
#define ENGINE_WORKER_ADMISSION_REFUSALS_H

#include "engine/worker/common/context.h"

// Call after each event has been folded.
void rf_refusals_event(rf_worker *w, int32_t partition, const rf_event *event,
                       const rf_verdict *verdict);
bool rf_refusals_are_owed(const rf_worker *w);
// Whether this partition has a `Rejected` event that is yet to be answered, for the request that
// ends at offset `request_end` of P.desired.
bool rf_was_rejected(const rf_worker *w, int32_t partition, int64_t request_end);
// Appends the answers owed to requests that end at or before `up_to`. Returns how many.
size_t rf_refusals_answer(rf_worker *w, int64_t up_to, rf_ticket *ticket);
void rf_refusals_free(rf_worker *w);

#endif
