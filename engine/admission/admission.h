// Admission turns records on the desired topic into journal events. It decodes each record and
// gathers the records of one request into a batch. Then it validates the manifests, refuses what is
// unsafe in the current state ("guards"), and seals (encrypts) secrets. A batch is admitted whole
// or not at all. The worker and `refold plan` both use this code, which does no I/O and reads no
// clock.
#ifndef ENGINE_ADMISSION_ADMISSION_H
#define ENGINE_ADMISSION_ADMISSION_H

#include "refold/request.h"
#include "refold/state.h"

// One record of a request.
typedef struct rf_part {
    struct rf_part *next;
    int64_t offset;
    rf_bytes text;      // the manifest as it was sent
    rf_request request; // request.manifest is NULL until validation, and then canonical JSON
    const char *key;    // the resource's key; blank if the record names none that can be read
    const char *fingerprint;
    bool protect;
    rf_refusal refusal; // what is wrong with this record itself, if anything
    bool skipped;       // it has a document that every client may send and refold doesn't keep
    const char *reason; // for the refusal; if skipped, a warning or NULL
} rf_part;

// The records of one request, in order. Start with a zeroed batch, and free its arena when done.
typedef struct {
    rf_arena arena;
    rf_part *first, *last;
    size_t count, bytes;
    int64_t end; // the offset of the request's last record, where the request takes effect
    bool refused;
    const rf_part *culprit; // the first part that has a refusal of its own, or NULL
    rf_part *skipped;       // the parts that rf_admit has moved out of the list; they get no event
    rf_part *plan;          // a Plan, which the caller must check against the cloud; or NULL
} rf_batch;

// What admission checks a batch against.
typedef struct {
    const rf_state *state;
    rf_catalog *catalog;  // changed while a batch with an XRD is checked, and then restored
    struct rf_keys *keys; // if NULL, a manifest with an unsealed secret is refused
    // The keys of resources with a change that is admitted but not yet folded into `state`. May be
    // NULL.
    const rf_map *unfolded;
    bool unfolded_composition; // one of those resources is a Composition
    bool unfolded_usage;       // one of them is a Usage
    // An index of `state`, which must be flushed if the batch deletes anything. If it is NULL, a
    // delete of a resource that is in use is admitted, and then held.
    const struct rf_graph *graph;
    // Like `unfolded`, for any request of a bridge, even one that changes nothing. May be NULL.
    const rf_map *unfolded_bridged;
    bool unfolded_kept; // an unfolded manifest may have a kept annotation: see engine/spec/kept.h
} rf_admission_gate;

// Decodes a record, which may hold any bytes. The part borrows from the record. `schema` is the
// writer's schema, for a value in the Confluent wire format; NULL means that there is no registry.
rf_part rf_decode(rf_arena *arena, const rf_record *record, const rf_writer_schema *schema);
// Sets the `proof` of a team's request, if it needs one and there are keys. Call it before sending.
void rf_add_proof(rf_arena *arena, struct rf_keys *keys, rf_request *request);
// Adds a copy of a decoded part. If the caller has set the part's key, the batch borrows it.
void rf_batch_add(rf_batch *batch, const rf_part *part);
// Refuses each part that has no refusal yet.
void rf_batch_refuse(rf_batch *batch, rf_refusal refusal, const char *reason);

// Validates, guards and seals the batch, and sets `refused`. Returns false if the outcome depends
// on a change that is not yet folded; call again once it is. The catalogue learns XRDs from the
// folded state, so fold a change to an XRD before admitting the next batch. Skipping may leave
// the batch with no part.
RF_MUST_CHECK bool rf_admit(const rf_admission_gate *gate, rf_batch *batch);
// Refuses a batch that rf_admit has passed, because its Plan has failed the check.
void rf_refuse_plan(rf_batch *batch, const char *reason);
// The journal event for a part: the event that it requests, or `Rejected`. The caller sets the
// event's time. If the journal already shows that an earlier record of the batch was admitted or
// rejected, the caller may first set `refused` to match, so that the whole request gets one
// verdict.
rf_event rf_part_event(rf_arena *arena, const rf_batch *batch, const rf_part *part);

// Fences the requests that composites make. True if the composite, the composed resource, the XRD
// of either, or the Composition has changed since the request was made. A stale request gets no
// event. Otherwise a late request from a worker that was thought dead could recreate a deleted
// resource, or delete a resource that is wanted again. It fences the bridges' requests too; see
// bridged.h.
bool rf_is_stale(const rf_admission_gate *gate, const rf_part *part);

#endif
