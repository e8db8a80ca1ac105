// Keeps records that are too large out of the log. The log would refuse such a record and fail the
// appends behind it, so it is turned into a problem of its own resource alone.
#ifndef ENGINE_WORKER_RECONCILE_OVERSIZE_H
#define ENGINE_WORKER_RECONCILE_OVERSIZE_H

#include "refold/cloud.h"
#include "refold/log.h"
#include "refold/state.h"

// The result of a read, or a failure if the object that it found is too large to record.
rf_result rf_bounded_reading(rf_arena *arena, const rf_resource *resource, const rf_task *task,
                             const rf_result *result);
// For journal records, which have no headers.
bool rf_record_fits(const rf_record *record);
// Stands in for a `Responded` that doesn't fit. Its outcome is unknown, so a read will settle it.
rf_event rf_response_in_brief(const rf_event *responded, const rf_identity *sent_to);
// Replaces an event that doesn't fit with a hold. False if the resource has that hold already, or
// no longer exists.
bool rf_hold_in_place_of(rf_arena *arena, const rf_resource *resource, rf_event *event);

#endif
