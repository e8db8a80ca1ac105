// The state that the journal folds to. Only rf_fold changes it. Its strings are never NULL, JSON
// stays canonical text, and whatever is read from it is valid until the next fold, except an
// rf_resource and its key, which live as long as the state.
#ifndef REFOLD_STATE_H
#define REFOLD_STATE_H

#include "refold/event.h"
#include "refold/map.h"

typedef enum {
    RF_CURRENT,
    RF_RETIRING,  // goes once its dependents have moved to its successor
    RF_CONDEMNED, // must go, with what pins it, before its successor can be made
} rf_standing;

typedef struct {
    rf_use *items;
    size_t count;
} rf_uses;

// The last write's failure, until something succeeds.
typedef struct {
    int64_t offset, time;
    int64_t since, count; // of the failures in a row since the last request
    rf_verb verb;
    rf_fault fault;
    const char *inputs, *message;
} rf_failure;

// A cloud object that a resource holds.
typedef struct rf_object_state {
    struct rf_object_state *next;
    int64_t serial; // the offset of the event that brought it in: events name it by this
    rf_standing standing;
    rf_origin origin;
    rf_identity identity;
    const char *token;     // of its create
    const char *inputs;    // as last written or settled
    const char *inherited; // the inputs when it was adopted
    const char *result;
    rf_uses uses;
    rf_observation observation;
    const char *reflected; // as in Observed
    int64_t created;       // when it was adopted, or its create was answered or seen to have worked
    int64_t written;       // when a write to it last succeeded, or may have
    bool seen;             // a read has shown it
    bool settled;          // it has matched its manifest, so others may use it
    bool deleted;          // a delete has succeeded, or found nothing
    bool orphaned;         // refold's tags are off
    const char *heir;      // the resource that it is offered to, or ""
    int64_t heir_lock;     // the offset of that one's claim
    rf_failure *failure;   // of its deletion or orphaning
} rf_object_state;

typedef struct {
    int64_t offset, deadline;
    int64_t answered; // when, or 0
    rf_outcome outcome;
    // While the long-running operation that this attempt started is running: the `result` of the
    // Responded event that named it. Otherwise "".
    const char *operation;
} rf_attempt;

// A write whose outcome isn't settled.
typedef struct {
    int64_t offset, time, generation, object;
    rf_verb verb;
    bool replaces;
    rf_identity identity;
    const char *nonce, *call, *inputs, *changes, *before;
    rf_uses uses;
    rf_attempt *attempts;
    size_t attempt_count;
} rf_intent;

typedef struct {
    int64_t offset, time;
    rf_cause why;
    const char *subject; // as in Held
    const char *reason, *message, *fingerprint;
    bool needs_person;
} rf_hold;

// Everything known under one key. Once deleted it stays as a tombstone, with a blank manifest.
typedef struct {
    const char *key;
    int32_t partition;
    uint32_t index; // counts resources in the order that this process met them; not state

    int64_t uid, generation;
    const char *manifest, *fingerprint;
    int64_t created, deletion_requested;
    int64_t requested, requested_time; // the last request's offset and time
    int64_t source; // on P.desired, the end of the last request that changed anything
    const char *request_id;
    int64_t approved; // on P.desired, of the last approval other than an adoption's

    // What was applied during the deletion. It calls the deletion off or, if that comes too late,
    // starts afresh after it. Once it has been deleted in turn, next_uid is RF_NONE, and it only
    // steers the deletion.
    const char *next_manifest, *next_fingerprint;
    int64_t next_uid;

    int64_t basis;
    int64_t observed_generation;
    int64_t ready_changed, synced_changed; // the conditions' transition times
    rf_object_state *objects;              // the current one, if there is one, comes first
    rf_intent *intent;
    rf_failure *failure; // of a create or an update
    rf_hold *hold;
    // Attempts of closed intents may still land: unanswered ones, and those answered "unknown".
    int64_t unanswered_until, uncertain_until;
    // Updates that succeeded since it last settled or was asked for: all, and the last in a row.
    int64_t updates, repeats;
    const char *last_change; // rf_change_signature of that last one
    // Its claims made before this offset are dead, but for `wanted` and its objects' keys.
    int64_t lock_floor;
    const char *wanted;

    // Together, so that they take one word.
    rf_cause approved_for; // the hold that the approval in `may_replace` answered, if any
    bool protect, deleting;
    bool side_effect;  // of its deletion, or else of an edit that it has yet to settle
    bool unasked_edit; // it has yet to settle such an edit, which a deletion must not hide
    bool may_adopt, may_replace; // approvals, for this generation
    bool next_adopt;
    bool settled; // nothing has disturbed it since its last `Settled`
    bool has_owned;
    // It has at some time dropped an object that may still exist, such as an orphan. Snapshots keep
    // this, but it is not in the digest.
    bool has_left_object;

    char *pack; // holds the strings that it and its objects had when it came to rest; not state
} rf_resource;

typedef struct {
    const char *resource;
    int64_t uid, basis, offset;
} rf_lock_request;

// The unreleased claims on one object key, earliest first.
typedef struct {
    const char *key;
    rf_lock_request *requesters;
    size_t count;
} rf_key_lock;

// A closed create with an attempt whose outcome stayed unknown: it may have a twin.
typedef struct {
    const char *token, *resource;
    rf_identity identity; // its id is the one that the intent closed with, or blank
} rf_doubt;

typedef struct {
    int64_t next;        // the offset after the last one folded
    int64_t source;      // on P.desired, of the last request event folded
    int64_t request_end; // and where its request ended; not in the digest
    int64_t moved;       // the offset of its first `Moved`, or 0; not in the digest
    int32_t format;      // the highest that a `Created` has given
    const char *log_id;  // blank before `Created`
    // From the latest `Swept` that covers it, which may lie in another partition; not in the
    // digest.
    int64_t swept, sweep_deadline;
    rf_map resources, claims, doubts;
    struct rf_digest_cache *digest;
} rf_partition;

typedef struct {
    int32_t partition_count;
    rf_partition *partitions;
    rf_resource **resources; // by index
    size_t resource_count, resource_capacity;
    // From partition 0.
    bool paused;
    int64_t admitted;       // P.desired is admitted up to and including this offset
    int64_t *admitted_ends; // and by then each partition had reached this position
    int64_t reread;         // as in the last `Admitted`; not in the digest
    rf_anchor anchor;       // the same
} rf_state;

// What a fold did with an event.
typedef struct {
    bool accepted;         // false: the event is void
    const char *why_void;  // static text
    rf_resource *resource; // of the event, if it is in this partition and known
    bool new_generation;
    bool repeated; // a request that had been folded before
} rf_verdict;

rf_state *rf_state_new(int32_t partitions);
void rf_state_free(rf_state *state);

// Reads nothing but the event and its own partition. Fails, with RF_FATAL and no change, only if
// the journal isn't one that this release can follow.
RF_MUST_CHECK bool rf_fold(rf_state *state, int32_t partition, int64_t offset,
                           const rf_event *event, rf_verdict *verdict, rf_error *err);

// Whether the partition has folded that request event, or a later one. Requests come in the order
// of their ends, and the events of one in the order of their records.
bool rf_is_repeat(const rf_partition *partition, const rf_event *request);

const char *rf_log_id(const rf_state *state);
// These give NULL when there is none. A resource may be a tombstone.
rf_resource *rf_resource_find(const rf_state *state, const char *key);
const rf_key_lock *rf_key_lock_find(const rf_state *state, const char *key);
const rf_doubt *rf_doubt_find(const rf_state *state, const char *token);
rf_object_state *rf_current(const rf_resource *resource);
rf_object_state *rf_object_find(const rf_resource *resource, int64_t serial);
// The attempt of the open intent whose long-running operation is still running.
const rf_attempt *rf_running_attempt(const rf_resource *resource);
bool rf_exists(const rf_resource *resource);           // not NULL and not a tombstone
bool rf_is_leaving(const rf_resource *resource);       // deleting, and nothing calls that off
int rf_resources_by_key(const void *a, const void *b); // for qsort, over pointers

// The failure that its status shows, or NULL.
const rf_failure *rf_failure_of(const rf_resource *resource);
const char *rf_change_signature(rf_arena *arena, const char *call, const char *changes);

// The `Ready` and `Synced` conditions.
bool rf_is_ready(const rf_resource *resource);
bool rf_is_synced(const rf_resource *resource);

// Hex SHA-256 over a versioned serialisation. Costs what has changed since the last call.
const char *rf_partition_digest(rf_arena *arena, rf_state *state, int32_t partition);
const char *rf_state_digest(rf_arena *arena, rf_state *state);

// Starts a worker's event about the resource as it is now, so that the fold voids the event if
// another decision lands first. The event names no object and no intent yet.
rf_event rf_decided_event(rf_event_type type, const rf_resource *resource, int64_t time);

#endif
