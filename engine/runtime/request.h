// A user's request, followed from submitting its records to P.desired until the cloud matches them.
#ifndef ENGINE_RUNTIME_REQUEST_H
#define ENGINE_RUNTIME_REQUEST_H

#include "engine/runtime/wait.h"

// What a request did to one resource, as far as the journal has shown.
typedef enum {
    RF_EFFECT_UNKNOWN, // not admitted yet
    RF_EFFECT_REJECTED,
    RF_EFFECT_CREATED,
    RF_EFFECT_CONFIGURED,
    RF_EFFECT_UNCHANGED,
    RF_EFFECT_ADOPTED,
    RF_EFFECT_KEPT, // its deletion was called off
    RF_EFFECT_DELETED,
    RF_EFFECT_ALREADY_GONE,
    RF_EFFECT_APPROVED,
    RF_EFFECT_PAUSED,
    RF_EFFECT_RESUMED,
} rf_effect;

// One record of the request.
typedef struct {
    const char *key; // blank to pause or resume
    // NULL for a resource that the request's Plan prunes. Such items come last, and aren't sent.
    const char *manifest;
    int64_t generation; // for an approval
    // If not NULL, the record has this operation, `rollback_to` and `seen`, and not the header's.
    const rf_request *own;

    rf_effect effect;
    const char *refusal; // why it was rejected; else NULL
    rf_refusal refusal_cause;
    rf_phase phase; // after rf_tracked_wait; RF_PHASE_DONE until then
} rf_tracked_item;

// Set the first group and zero the rest.
typedef struct {
    rf_arena *arena;
    rf_request header; // what all records share: the operation, the actor, the request id and so on
    bool no_wait;      // the caller waits only until the request is durable
    bool has_plan;     // if it is refused, this process must not have written to the cloud

    rf_tracked_item *items;
    size_t count;
    bool durable; // the log has acknowledged every submitted record

    // Private.
    size_t capacity, submitted;
    rf_map by_key;
    int64_t durable_since;
    int64_t answered_at; // where on P.desired the request took effect; 0 until that is known
    bool delay_explained;
} rf_tracked_request;

// The strings are borrowed. Items may be added after a submission, and submitted with a changed
// header: that is how an apply goes on to prune.
void rf_tracked_add(rf_tracked_request *request, const char *key, const char *manifest,
                    int64_t generation);
void rf_tracked_free(rf_tracked_request *request);
// Whether the request pauses or resumes all cloud writes, and so names no resource.
bool rf_tracked_is_switch(const rf_tracked_request *request);
// Whether the caller should call rf_tracked_wait once the request is admitted.
bool rf_tracked_waits(const rf_tracked_request *request);

// Submits the items added since the last call, and runs the loop until they are admitted or an
// append fails; rf_worker_submission tells which. With no_wait, it may end as soon as they are
// durable. On an embedded log this process joins the workers, to do the work itself.
rf_run_result rf_tracked_submit(rf_tracked_request *request, rf_wait *wait);
// Waits until nothing is left to do for the items that weren't rejected, and sets their phases.
rf_run_result rf_tracked_wait(rf_tracked_request *request, rf_wait *wait);
// Call it for every event folded after catching up; it updates the items' effects. Returns whether
// the event is about one of the items.
bool rf_tracked_note_event(rf_tracked_request *request, int64_t offset, const rf_event *event,
                           const rf_verdict *verdict);

#endif
