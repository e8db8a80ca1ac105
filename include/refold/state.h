// The state: everything that refold knows, computed by folding the journal's events in order.
//
// - Only rf_fold changes the state.
// - Strings are never NULL: a missing one is "". JSON is kept as canonical text.
// - A pointer into the state is valid until the next fold. An rf_resource and its key are the
//   exception, and live as long as the state.
// - Times are milliseconds since the epoch. An offset is in the resource's own partition of the
//   journal, unless its comment says that it is on P.desired.
#ifndef REFOLD_STATE_H
#define REFOLD_STATE_H

#include "refold/event.h"
#include "refold/map.h"

#define RF_PLAN_ID "plan.refold.io" // of the kind Plan
#define RF_TEAM_ID "team.refold.io" // of the kind Team

// An object's place in a replacement. While its object is being replaced, a resource may hold two.
typedef enum {
    // The object that the manifest describes.
    RF_CURRENT,
    // Create before delete: this object is deleted once its dependents have moved to its
    // replacement. A duplicate that waits for deletion also has this standing.
    RF_RETIRING,
    // Delete before create, as when the replacement needs the same name. The dependents that can't
    // move (RF_PINS) are deleted first.
    RF_CONDEMNED,
} rf_standing;

// The values that an object took from other resources, such as a Subnet's `vpcId`.
typedef struct {
    rf_use *items;
    size_t count;
} rf_uses;

// The latest failure of a cloud write. It is kept for the status and the back-off, until a write
// succeeds.
typedef struct {
    int64_t offset; // of the failed attempt's Intended or Retried
    int64_t time;   // when the failure was recorded
    // When this run of failures began, and its length. A new request or new inputs start a new run.
    int64_t since, count;
    rf_verb verb;
    rf_fault fault;
    // The cloud accepted the write, and its long-running operation failed. So the write may have
    // disturbed the object, as a rollout does that drains nodes and then gives up.
    bool was_begun;
    const char *inputs;  // JSON: what the write tried to set
    const char *message; // for the `Synced` condition
} rf_failure;

// A cloud object that a resource holds.
typedef struct rf_object_state {
    struct rf_object_state *next; // the resource's next object
    // Events refer to the object by this number: the offset of the Intended that created the
    // object, or of the Adopted that took it over.
    int64_t serial;
    rf_standing standing;
    rf_origin origin;
    rf_identity identity;
    const char *token;  // of the intent that created the object; "" if refold didn't create it
    const char *inputs; // JSON: the inputs that refold last wrote, or last found to match
    // JSON: the inputs that were recorded when refold adopted an object that it didn't create.
    const char *inherited;
    // JSON: values that only a write's reply shows, such as an access key's secret (sealed).
    const char *result;
    rf_uses uses;
    rf_observation observation; // the latest recorded read
    // The observed values that are there because of other resources, such as a rule that a separate
    // resource added to a security group. Each value is stored as its field's name and a hash.
    const char *reflected;
    // When each update last succeeded; see engine/state/recent_updates.h. Snapshots keep this, but
    // it is not in the digest.
    const char *recent_updates;
    int64_t created; // when refold learnt that the create had worked, or adopted the object
    int64_t written; // when a write to the object last succeeded, or may have succeeded
    // At least one read has shown the object. Until then, "not found" may only mean that the
    // cloud's reads lag.
    bool seen;
    bool settled;        // the object has matched its manifest once, so dependents may use it
    bool deleted;        // a delete call has succeeded, or found nothing to delete
    bool orphaned;       // refold has removed its owner tags
    const char *heir;    // in a hand-over, the resource that is offered the object; else ""
    int64_t heir_lock;   // the offset of the heir's Claimed, in the partition of the object's key
    rf_failure *failure; // of deleting or orphaning the object; NULL if there is none
} rf_object_state;

// One try at sending an intent's write.
typedef struct {
    int64_t offset;     // of the attempt's Intended or Retried
    int64_t deadline;   // the call is not sent after this time
    int64_t answered;   // the time of the attempt's Responded, or 0 if there is none yet
    rf_outcome outcome; // RF_UNKNOWN until the attempt is answered
    // While a long-running operation that this attempt started is running: the `result` of the
    // Responded event that named the operation. Otherwise "".
    const char *operation;
} rf_attempt;

// An open intent: a cloud write that is in the journal, and whose outcome refold doesn't know yet.
// Most members are copied from the Intended event.
typedef struct {
    int64_t offset, time; // of the Intended
    int64_t generation;   // of the manifest that the write was decided on
    int64_t object;       // the serial of the object to write, or RF_NONE for a create
    rf_verb verb;
    bool replaces; // the write creates the replacement of the current object
    rf_identity identity;
    const char *nonce;   // the last part of the intent's token
    const char *call;    // for an update, the call's name in the kind's file
    const char *inputs;  // JSON: the object's inputs once the write is done
    const char *changes; // JSON: the fields that differ, or that force the replacement
    // The ids that existed before a create, for a kind that has no client token, key or tags. If
    // the reply is lost, refold looks for an id that is not in this list.
    const char *before;
    rf_uses uses;
    rf_attempt *attempts; // oldest first; there is at least one
    size_t attempt_count;
} rf_intent;

// Why a resource can't go on, from its latest Held event.
typedef struct {
    // The offset of the Held. It is RF_NONE if the hold was decided on an older generation, so that
    // the hold doesn't count as the answer to the latest edit.
    int64_t offset;
    int64_t time;
    rf_cause why;
    const char *subject; // the other resource that the hold is about, a selector's scope, or ""
    const char *reason, *message; // of the `Synced` condition
    // A hash of what the hold was decided on, or "". While the hash stays the same, a worker
    // needn't repeat the reads or requests that led to the hold.
    const char *fingerprint;
    bool needs_person; // the hold won't end by itself
} rf_hold;

// What a composite's pipeline of functions last asked for, from Answered and Confirmed events.
typedef struct {
    int64_t offset;     // of the Answered
    int64_t generation; // of the manifest that the functions last saw
    int64_t time;       // of the last Answered or Confirmed
    const char *json;   // the answer of engine/pipeline/pipeline.h, with its secrets sealed
    const char *inputs, *revision; // hashes of what the answer was last given for
    // JSON: the manifest that the functions last saw, if another was applied since. Otherwise "".
    const char *old_manifest;
    // JSON: how often each field has changed. A request clears it.
    const char *churn;
    // Since the composite last settled, something other than an edit of it may have changed the
    // desired resources.
    bool side_effect;
} rf_answer;

// One distinct spec and labels that a Composition has had; see engine/state/revisions.h.
typedef struct rf_revision {
    struct rf_revision *older;
    int64_t number;        // counts from 1, and is raised when the Composition returns to it
    int64_t created;       // when the Composition first had this content
    const char *hash;      // of the spec and the labels
    const char *manifest;  // JSON: the Composition as it was last applied with this content
    bool last_of_format_1; // it was the newest revision while the journal last had format 1
} rf_revision;

// What the journal last heard from one Kubernetes cluster about a resource's object there.
typedef struct rf_cluster_copy {
    struct rf_cluster_copy *next; // one that was last heard from earlier
    rf_provenance from;
    int64_t source;     // on P.desired: where the last apply or delete ended
    rf_refusal refusal; // of that request
    const char *reason; // for the refusal
    bool leads;         // the last apply that was admitted from any cluster came from this one
    bool drives;        // it came from this very object, which may therefore delete the resource
    bool superseded;    // admission found the object to be outdated, and nothing has changed that
    bool displaced;     // the object drove the resource until one in another cluster took over
} rf_cluster_copy;

typedef struct {
    int64_t serial;  // counts the bridges' requests, which admission fences with it
    bool overridden; // another client has edited or deleted the resource since
    rf_cluster_copy *copies;
} rf_bridged;

// Everything known about one resource. A deleted resource stays as a tombstone, with a blank
// manifest. So does one for which only refused requests of a bridge have come; its generation is 0.
typedef struct {
    const char *key;   // such as "vpc.ec2.aws.upbound.io/shop"
    int32_t partition; // of the journal
    // The resource's place in rf_state.resources. It differs between processes, so it is not in the
    // digest.
    uint32_t index;

    // What users have asked for.

    // The offset of the first Applied. A resource that is deleted and applied again gets a new uid.
    int64_t uid;
    int64_t generation;   // as in Kubernetes: rises when the manifest changes, and at a deletion
    const char *manifest; // JSON, with its secrets sealed
    // Set if the manifest has sealed values, which differ each time that they are sealed. Manifests
    // that mean the same have the same fingerprint.
    const char *fingerprint;
    int64_t created, deletion_requested; // creationTimestamp, and deletionTimestamp or 0
    int64_t requested, requested_time;   // the offset and time of the latest request's event
    int64_t source;         // on P.desired: where the request that last raised the generation ended
    const char *request_id; // of the latest request
    // The team that last applied or deleted the resource, or for which it was composed. Blank for
    // the administrators.
    const char *team;
    int64_t approved; // on P.desired: where the latest approval ended, not counting adoptions

    // A manifest that was applied while the resource was being deleted. Normally it calls the
    // deletion off. If it comes too late for that, the deletion finishes, and the manifest starts a
    // new resource with the uid `next_uid`. If the user asks for deletion again in the meantime,
    // `next_uid` goes back to RF_NONE, and the manifest only supplies settings for the deletion,
    // such as its deletion policy.
    const char *next_manifest, *next_fingerprint;
    int64_t next_uid;
    // A Composition's revisions, newest first; NULL for other kinds. Snapshots keep these, but they
    // are not in the digest.
    rf_revision *revisions;
    rf_bridged *bridged; // NULL unless a bridge has made a request; it outlasts a deletion

    // What workers have done.

    // The offset of the last accepted worker event. The fold voids a decision with another basis.
    int64_t basis;
    int64_t observed_generation;           // status.observedGeneration
    int64_t ready_changed, synced_changed; // the conditions' lastTransitionTime
    rf_object_state *objects; // a linked list; the current object, if there is one, comes first
    rf_intent *intent;        // the open intent, or NULL
    rf_failure *failure;      // of a create or an update, or NULL
    rf_hold *hold;            // or NULL
    rf_answer *answer;        // or NULL
    // A call may still reach the cloud after its intent has closed. `unanswered_until` is the
    // latest deadline of any attempt that got no Responded, and `uncertain_until` the latest of any
    // attempt with an unknown outcome.
    int64_t unanswered_until, uncertain_until;
    // These detect updates that succeed and never bring the object in line. `updates` counts the
    // successful updates since the last Settled or request. `repeats` counts how many times in a
    // row the latest update was made, and `last_change` is that update's rf_change_signature.
    int64_t updates, repeats;
    const char *last_change;
    // An offset that expires the resource's older key locks. Each request for a lock records the
    // resource's basis. If that basis is below `lock_floor`, the lock no longer counts, unless its
    // key is `wanted`, or belongs to the resource's open intent or to one of its objects.
    int64_t lock_floor;
    const char *wanted; // the key of an object that the resource still means to get, or ""
    // The last object with a natural key that the resource deleted: the key's hash, and when reads
    // first missed the object. Snapshots keep these, but they are not in the digest.
    int64_t deleted_key, deleted_at;

    // The small members are kept together to avoid padding.

    rf_cause approved_for; // the cause of the hold that `may_replace` was given for, if any
    bool protect;          // the manifest has refold.io/protect: no deletion and no replacement
    bool deleting;         // deletion has been requested, and has not finished
    // No person asked for the pending deletion or edit, so any harm in it needs approval. For
    // example, the resource was pruned, or its Composition changed.
    bool side_effect;
    // An edit that no person asked for has not settled yet. A deletion request overwrites
    // `side_effect`, so if the deletion is called off, `side_effect` is restored from this flag.
    bool unasked_edit;
    // With `side_effect`: a rollback is its cause. Snapshots keep this, but it is not in the
    // digest.
    bool rolled_back;
    // Its only requests since the log was imported are patches, which don't confirm the rest of the
    // manifest. Also not in the digest.
    bool only_patched;
    // Its manifest, patches aside, is one that refold itself requested. Also not in the digest.
    bool is_rendered;
    // Approvals, which last for this generation at most: to adopt an existing object, and to take a
    // harmful step such as a replacement.
    bool may_adopt, may_replace;
    bool next_adopt; // `may_adopt` for `next_manifest`
    bool settled;    // nothing has disturbed the resource since its last Settled
    bool has_owned;  // the resource has owned an object under this uid, not just observed one
    // The resource has at some time dropped an object that may still exist, such as an orphan.
    // Snapshots keep this, but it is not in the digest.
    bool has_left_object;

    // To save memory, the strings of a settled or deleted resource and of its objects are moved
    // into this one allocation. Not in the digest.
    char *packed_strings;
} rf_resource;

// One resource's request for a key lock, from a Claimed event.
typedef struct {
    const char *resource;
    int64_t uid, basis; // of that resource, when it asked
    int64_t offset;     // of the Claimed, in the partition of the locked key
} rf_lock_request;

// The queue for one object key, such as a bucket's name: the requests that have not been released,
// earliest first. The first in the queue holds the lock.
typedef struct {
    const char *key;
    rf_lock_request *requesters;
    size_t count;
} rf_key_lock;

// A create whose intent closed while the outcome of one of its attempts was still unknown. That
// attempt may have made a duplicate object, which a sweep can recognise by the token in its tags.
typedef struct {
    const char *token, *resource;
    rf_identity identity; // `id` is that of the object that the resource kept, or blank
} rf_uncertain_create;

// The state of one partition of the journal.
typedef struct {
    int64_t next; // the offset after the last event folded
    // Two offsets on P.desired, for the last request event folded: `source` is the event's record,
    // and `request_end` is the last record of the same request. The fold uses them to recognise and
    // drop a repeated request. `request_end` is not in the digest.
    int64_t source, request_end;
    int64_t moved;      // the offset of the first Moved (an import), or 0; not in the digest
    int32_t format;     // the journal's format version: the highest that a Created has given
    const char *log_id; // blank before Created
    // When the partition was last swept, and when the next sweep should have finished. The Swept
    // event may be in another partition, so these are not in the digest.
    int64_t swept, sweep_deadline;
    rf_map resources;         // of rf_resource, by resource key
    rf_map key_locks;         // of rf_key_lock, by object key
    rf_map uncertain_creates; // of rf_uncertain_create, by token
    struct rf_digest_cache *digest;
} rf_partition;

typedef struct {
    int32_t partition_count;
    rf_partition *partitions;
    rf_resource **resources; // those of all partitions, in the order that this process met them
    size_t resource_count, resource_capacity;
    rf_map plans; // likewise
    rf_map teams; // of rf_resource, by key: every Team among them, and their tombstones

    // The rest comes from the events of partition 0.

    bool paused;      // `refold pause` has stopped all cloud writes
    int64_t admitted; // P.desired is admitted up to and including this offset
    // For each partition, how far it must be folded to include the events of every request up to
    // `admitted`.
    int64_t *admitted_ends;
    // How many offsets up to `admitted` the next admitting worker must read again, to find the
    // records of unfinished requests. Not in the digest.
    int64_t reread;
    rf_anchor anchor;      // from the last Admitted; not in the digest
    rf_map team_positions; // of rf_team_position, by team; not in the digest
} rf_state;

// What the fold did with an event.
typedef struct {
    bool accepted;         // if false, the event is void
    const char *why_void;  // static text, or NULL
    rf_resource *resource; // the event's resource, if this partition knows it
    bool new_generation;   // the event changed what the resource asks for, or ended its deletion
    bool repeated;         // the event is a request that had been folded before
} rf_verdict;

rf_state *rf_state_new(int32_t partitions);
void rf_state_free(rf_state *state);

// Applies one event. The result depends only on the event and on its partition's state. A void
// event is not a failure. The call fails, with RF_FATAL and no change, only if this release can't
// follow the journal: for example, if the journal was truncated or has a newer format.
RF_MUST_CHECK bool rf_fold(rf_state *state, int32_t partition, int64_t offset,
                           const rf_event *event, rf_verdict *verdict, rf_error *err);

// Whether the partition has already folded this request event, or a later one. Requests are ordered
// by where they end on P.desired, and the events of one request by the offsets of their records.
bool rf_is_repeat(const rf_partition *partition, const rf_event *request);

const char *rf_log_id(const rf_state *state);
// These lookups return NULL if they find nothing. rf_resource_find may return a tombstone.
rf_resource *rf_resource_find(const rf_state *state, const char *key);
const rf_key_lock *rf_key_lock_find(const rf_state *state, const char *key);
const rf_uncertain_create *rf_uncertain_create_find(const rf_state *state, const char *token);
rf_object_state *rf_current(const rf_resource *resource);
rf_object_state *rf_object_find(const rf_resource *resource, int64_t serial);
// The open intent's attempt whose long-running operation is still running, or NULL.
const rf_attempt *rf_running_attempt(const rf_resource *resource);
// Whether the resource is neither NULL nor a tombstone.
bool rf_exists(const rf_resource *resource);
// Whether the resource is being deleted, and no manifest has been applied to call that off.
bool rf_is_leaving(const rf_resource *resource);
// A qsort comparator for an array of pointers to resources.
int rf_resources_by_key(const void *a, const void *b);

// The failure that the resource's status shows, or NULL.
const rf_failure *rf_failure_of(const rf_resource *resource);
// A hash of an update, by which refold notices that it is making the same update again.
const char *rf_change_signature(rf_arena *arena, const char *call, const char *changes);

// The `Ready` and `Synced` conditions.
bool rf_is_ready(const rf_resource *resource);
bool rf_is_synced(const rf_resource *resource);

// A SHA-256, in hex, over a versioned serialisation of the state. A call hashes only the resources
// that have changed since the previous call.
const char *rf_partition_digest(rf_arena *arena, rf_state *state, int32_t partition);
const char *rf_state_digest(rf_arena *arena, rf_state *state);

// Starts a worker's event with the resource's current uid, basis and generation, so that the fold
// voids the event if another decision lands first. The event names no object and no intent yet.
rf_event rf_decided_event(rf_event_type type, const rf_resource *resource, int64_t time);

#endif
