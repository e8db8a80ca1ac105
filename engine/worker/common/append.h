// Appends to the log for every part of the worker, and recovers after an append has failed.
#ifndef ENGINE_WORKER_COMMON_APPEND_H
#define ENGINE_WORKER_COMMON_APPEND_H

#include "engine/worker/common/context.h"

void rf_appender_init(rf_worker *w);
void rf_appender_free(rf_worker *w);

// While this is false, start no work that appends: the log has trouble, or is recovering.
bool rf_can_append(const rf_worker *w);
// True from a failed append until the recovery. The log would fail further appends meanwhile.
bool rf_append_has_failed(const rf_worker *w);
size_t rf_appends_in_flight(const rf_worker *w);

// The partition that an event belongs in.
int32_t rf_event_partition(const rf_worker *w, const rf_event *event);
// Encodes an event with this worker's name, and with the current time unless the event has a time.
// False after a fatal error.
bool rf_event_record(rf_worker *w, rf_arena *arena, const rf_event *event, int32_t partition,
                     rf_record *record);
// These copy what they append. A later tick answers through the ticket, which may be NULL.
void rf_append_record(rf_worker *w, const rf_record *record, rf_ticket *ticket);
void rf_append_event(rf_worker *w, const rf_event *event, int32_t partition, rf_ticket *ticket);
// Appends a client's request, as the team that the log was opened for.
void rf_append_request(rf_worker *w, const rf_request *request, rf_ticket *ticket);
// Whether admission has passed such a record, and its events are folded. `offset` is the log's
// answer to the append, and `admitted_before` is what rf_state.admitted was before the append.
bool rf_is_judged(const rf_worker *w, int64_t offset, int64_t admitted_before);

// The log's callback.
void rf_on_appended(void *worker, void *cookie, int64_t offset, const rf_error *err);
// Lets appends succeed again, once all earlier ones are answered and a short delay has passed.
// Returns whether this call did so.
bool rf_appender_recover(rf_worker *w, int64_t *wake);

#endif
