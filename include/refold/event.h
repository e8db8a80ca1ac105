// The journal's events, as a tagged union. schemas/events/ says what each type's fields mean; here
// they have the same names in snake_case. An event borrows its strings. In a string field, NULL and
// "" are the same.
#ifndef REFOLD_EVENT_H
#define REFOLD_EVENT_H

#include "refold/anchor.h"
#include "refold/cause.h"
#include "refold/refusal.h"
#include "refold/value.h"

#define RF_FORMAT_VERSION 2
#define RF_NONE INT64_C(-1) // no offset

// The order of each enum below is that of its Avro enum.
typedef enum {
    // Events about the log as a whole.
    RF_CREATED,
    RF_ADMITTED,
    RF_SWEPT,
    RF_MOVED,
    // What users asked for. Each of these has `source`, the offset of its record on P.desired.
    RF_APPLIED,
    RF_DELETE_REQUESTED,
    RF_APPROVED,
    RF_REJECTED,
    RF_PAUSED,
    RF_RESUMED,
    // Key locks. These go to the partition of the object's key, not of the resource.
    RF_CLAIMED,
    RF_RELEASED,
    // The cloud's reply. It has no basis, so a late reply is still recorded.
    RF_RESPONDED,
    // What workers decided or read. Each of these has a basis.
    RF_INTENDED,
    RF_RETRIED,
    RF_OBSERVED,
    RF_HELD,
    RF_SETTLED,
    RF_ADOPTED,
    RF_RETIRED,
    RF_OFFERED,
    RF_DROPPED,
    RF_DELETED,
    RF_REINSTATED,
    RF_ANSWERED,
    RF_CONFIRMED,
    RF_EVENT_TYPES
} rf_event_type;

typedef enum { RF_CREATE, RF_UPDATE, RF_DELETE, RF_ORPHAN } rf_verb;

typedef enum {
    RF_DONE,
    RF_PARTLY,  // the call succeeded, and the step needs more calls
    RF_REFUSED, // the call certainly had no effect
    RF_UNKNOWN, // the call may have taken effect, or may still do so
} rf_outcome;

// Why a call failed, classified by what to do next.
typedef enum {
    RF_FAULT_NONE,
    RF_FAULT_ABSENT,    // the object, or an object that it needs, doesn't exist
    RF_FAULT_CONFLICT,  // the object exists already
    RF_FAULT_THROTTLED, // slow down
    RF_FAULT_NOT_YET,   // likely to pass, as with a new IAM role or a dependency being deleted
    RF_FAULT_DENIED,    // credentials or permissions
    RF_FAULT_INVALID,   // the request is wrong
    RF_FAULT_UNSENT,    // no byte of the request was sent
    RF_FAULT_UNKNOWN,   // a time-out, a lost reply, a 5xx
} rf_fault;

typedef enum {
    RF_ABSENT,
    RF_PENDING, // the object exists, and is being created, changed or deleted
    RF_READY,
    RF_FOREIGN, // the name is taken by an object that these credentials can't own
} rf_presence;

// How a resource got an object.
typedef enum {
    RF_BY_CREATION,
    RF_BY_EXTERNAL_NAME,
    RF_BY_APPROVAL,
    RF_BY_HAND_OVER,
    RF_BY_RECOVERY,  // the object has this resource's own owner tags
    RF_BY_WATCHING,  // the object is only observed: never locked, tagged or written
    RF_AS_DUPLICATE, // a second object from one create, adopted only to be deleted
} rf_origin;

// How firmly a dependent is tied to the source that it took a value from.
typedef enum {
    // The dependent only copied a value, and never blocks the source's deletion.
    RF_FLOWS,
    // The dependent blocks the source's deletion, and an update can point it at the source's
    // replacement.
    RF_USES,
    // The dependent blocks the source's deletion, and must itself be replaced when the source is. A
    // Subnet pins its VPC.
    RF_PINS,
} rf_bond;

// Where a cloud object is. This is enough to read or delete the object without the manifest.
typedef struct {
    const char *config;  // the ProviderConfig's resource key; blank for the environment's
    const char *account; // AWS account or GCP project
    const char *region;  // blank for a global service
    const char *key;     // canonical, and what a key lock is on; blank without a natural key
    const char *id;      // the external name; blank until the cloud has given one
    const char *locator; // JSON: the kind's key fields, and whatever else its adapter needs
} rf_identity;

bool rf_same_object(const rf_identity *a, const rf_identity *b);

// The values of the tags refold-log, refold-uid and refold-token.
typedef struct {
    const char *log, *uid, *token;
} rf_owner_tags;

// The result of reading an object from the cloud.
typedef struct {
    rf_presence presence;
    const char *fields; // JSON: status.atProvider, without refold's own tags
    // A value that changes if the object is deleted and created again under the same name, such as
    // an IAM user's UserId. May be blank.
    const char *birth;
    rf_owner_tags owner_tags;
} rf_observation;

// A member of an observation's `fields`, when the object is RF_PENDING and won't become ready by
// itself. Its value says why. refold may update, replace or delete such an object without waiting.
// A read that finds an object RF_ABSENT has this member if the cloud says how the object ended.
#define RF_FAILED_STATE "failedState"

// One value taken from another resource.
typedef struct {
    const char *field;    // the path under forProvider that received the value
    const char *resource; // the source's key
    int64_t object;       // the serial of the source's object, or RF_NONE
    // The offset of the source's latest event when the value was taken, in the source's partition.
    int64_t at;
    rf_bond bond;
} rf_use;

// A position in a partition: the offset of its next record and, optionally, its digest there.
typedef struct {
    int32_t partition;
    int64_t offset;
    const char *digest;
} rf_position;

// How far a team's topic is admitted. The anchors are records of that topic.
typedef struct {
    const char *team;
    int64_t source;   // on P.desired: the copy of `last`
    rf_anchor last;   // the last record that the marker covers
    rf_anchor before; // the last record before those that the marker says to read again
} rf_team_position;

typedef enum { RF_ASKS_APPLY, RF_ASKS_DELETE, RF_ASKS_APPROVAL } rf_asks;

// The object of a Kubernetes cluster that the bridge made a request from.
typedef struct {
    const char *cluster; // the cluster's identity and the object's API group, as "ID/GROUP"
    const char *uid;
    int64_t created, version; // creationTimestamp and resourceVersion
    int64_t generation;       // not counting the rise that a deletion causes
    // How many approvals of this generation the annotation refold.io/approve stands for.
    int64_t approvals;
    // Hashes of the labels and annotations, and of the rest. `spec` is blank wherever it might
    // give a secret away.
    const char *metadata, *spec;
    rf_asks asks;
    bool terminating;
} rf_provenance;

// Each event type's own fields. Paused, Resumed, Approved, Moved, Deleted and Reinstated have none
// beyond the header of rf_event.

typedef struct {
    const char *log_id;
    int32_t partitions, format;
} rf_created_event;

typedef struct {
    int64_t reread;
    rf_anchor anchor;
    const rf_position *positions;
    size_t position_count;
    const rf_team_position *teams;
    size_t team_count;
} rf_admitted_event;

typedef struct {
    int64_t started, deadline;
    int64_t checked, drifted, failed, strays;
    const rf_position *positions;
    size_t position_count;
} rf_swept_event;

typedef struct {
    const char *manifest, *fingerprint;
    bool protect, adopt, side_effect, patch;
} rf_applied_event;

typedef struct {
    bool side_effect;
} rf_delete_requested_event;

typedef struct {
    rf_refusal refusal;
    const char *reason;
} rf_rejected_event;

// The journal calls a key lock a "claim". `claim` is the locked key.
typedef struct {
    const char *claim;
} rf_claimed_event;

typedef struct {
    const char *claim;
    int64_t claimed_at;
} rf_released_event;

typedef struct {
    int64_t intent, attempt;
    rf_outcome outcome;
    rf_fault fault;
    const char *call, *code, *message;
    rf_identity identity;
    const char *result;
    const char *birth; // as in rf_observation, if the reply to a create shows it
} rf_responded_event;

// A write may only start a long-running operation. Its attempt then gets two Responded events. The
// first has an unknown outcome, no fault, and the operation's id in the member RF_OPERATION_ID of
// its `result`.
// The second says how the operation ended. If a poll fails and a later poll works, the worker
// repeats the first event, to end the hold that the failed poll caused.
#define RF_OPERATION_ID "operation"

typedef struct {
    rf_verb verb;
    bool replaces;
    int64_t object, deadline;
    rf_identity identity;
    const char *call, *inputs, *changes, *before, *reason, *nonce;
    const rf_use *uses;
    size_t use_count;
} rf_intended_event;

typedef struct {
    int64_t intent, deadline;
} rf_retried_event;

typedef struct {
    int64_t object, intent;
    rf_identity identity;
    rf_observation observation; // the schema calls this `sighting`
    const char *inputs, *explained, *reflected, *changed_by;
    bool by_neighbours;
} rf_observed_event;

typedef struct {
    const char *reason, *message, *fingerprint, *claim, *subject;
    rf_cause why;
    bool needs_person;
} rf_held_event;

typedef struct {
    int64_t object;
    rf_identity identity;
    const char *inputs;
    const rf_use *uses;
    size_t use_count;
} rf_settled_event;

typedef struct {
    rf_origin origin;
    rf_identity identity;
    rf_observation observation; // the schema calls this `sighting`
    const char *inputs;
    const rf_use *uses;
    size_t use_count;
} rf_adopted_event;

typedef struct {
    int64_t object;
    const char *changes, *reason, *claim;
} rf_retired_event;

typedef struct {
    int64_t object, claimed_at;
    const char *heir;
} rf_offered_event;

typedef struct {
    int64_t object;
    const char *reason;
} rf_dropped_event;

typedef struct {
    const char *inputs, *revision, *answer, *churn;
    bool side_effect;
} rf_answered_event;

typedef struct {
    const char *inputs, *revision;
} rf_confirmed_event;

typedef struct {
    rf_event_type type;
    int32_t version; // the schema's version if it is an older one; 0 for the newest
    int64_t time;
    const char *resource;

    // Fields that whole groups of types share. They are zero in other types.
    //
    // A user's request (rf_event_is_request) says where it is on P.desired, and who sent it. Three
    // other types use some of these fields: Admitted has `source`, Moved has `actor` and
    // `sent_from`, and Responded has the cloud's `request_id`.
    int64_t source, request_end;
    const char *actor, *request_id, *sent_from, *cause;
    const char *team;                // verified, unlike `actor`; blank for the administrators
    const rf_provenance *provenance; // one for a request of the bridge, and otherwise none
    size_t provenance_count;
    int64_t
        rollback_to; // of Applied and DeleteRequested: the time that a rollback returns to, or 0
    // A worker's event says who wrote it, and which state of the resource it was decided on.
    const char *worker;
    int64_t uid, basis, generation;

    // Only the member that `type` names may be read.
    union {
        char bytes[sizeof(rf_observed_event)]; // first, so that an initialiser zeroes every member
        rf_created_event created;
        rf_admitted_event admitted;
        rf_swept_event swept;
        rf_applied_event applied;
        rf_delete_requested_event delete_requested;
        rf_rejected_event rejected;
        rf_claimed_event claimed;
        rf_released_event released;
        rf_responded_event responded;
        rf_intended_event intended;
        rf_retried_event retried;
        rf_observed_event observed;
        rf_held_event held;
        rf_settled_event settled;
        rf_adopted_event adopted;
        rf_retired_event retired;
        rf_offered_event offered;
        rf_dropped_event dropped;
        rf_answered_event answered;
        rf_confirmed_event confirmed;
    };
} rf_event;
_Static_assert(offsetof(rf_event, bytes) + sizeof(rf_observed_event) == sizeof(rf_event),
               "`bytes` must be as large as the largest member of the union");

// These read a field that several types have, and give RF_NONE or a zeroed value for other types.
int64_t rf_event_object(const rf_event *event);
int64_t rf_event_intent(const rf_event *event);
const rf_identity *rf_event_identity(const rf_event *event);
const rf_observation *rf_event_observation(const rf_event *event);
rf_use *rf_event_uses_copy(rf_arena *arena, const rf_event *event, size_t *count); // with strings
const rf_position *rf_event_positions(const rf_event *event, size_t *count);
const char *rf_event_lock(const rf_event *event);    // the field `claim`
const char *rf_event_changes(const rf_event *event); // of Intended and Retired
bool rf_event_is_side_effect(const rf_event *event);
// Whether the event is an Intended that creates an object's replacement.
bool rf_event_replaces(const rf_event *event);

const char *rf_event_name(rf_event_type type); // "Applied"
const char *rf_verb_name(rf_verb verb);        // "create"
bool rf_event_is_request(rf_event_type type);
// The offset on P.desired at which a request event takes effect, in any version of its schema.
int64_t rf_request_end(const rf_event *request);
bool rf_event_starts_operation(const rf_event *event); // see RF_OPERATION_ID
bool rf_event_has_basis(rf_event_type type);

// The partition that Kafka's Java producer picks for a key by default, using murmur2.
int32_t rf_partition_of(const char *key, int32_t partitions);
// The key of the event's record: the locked key for Claimed and Released, and otherwise the
// resource's key, or "".
const char *rf_event_key(const rf_event *event);

// An intent's token: "rf-LOG-PARTITION-OFFSET-NONCE", at most 64 characters.
const char *rf_token(rf_arena *arena, const char *log_id, int32_t partition, int64_t offset,
                     const char *nonce);
// False unless the text is a token of this log.
bool rf_token_parse(const char *token, const char *log_id, int32_t *partition, int64_t *offset);
// "PARTITION-OFFSET", as in the tag refold-uid.
const char *rf_uid_text(rf_arena *arena, int32_t partition, int64_t uid);

#endif
