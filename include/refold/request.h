// Requests: the records that clients append to the desired topic. engine/admission turns them into
// journal events.
#ifndef REFOLD_REQUEST_H
#define REFOLD_REQUEST_H

#include "refold/event.h"
#include "refold/kind.h"
#include "refold/log.h"

#define RF_LARGEST_REQUEST (1 << 20) // bytes in one record's value, in any encoding

typedef enum {
    RF_OP_APPLY,
    RF_OP_DELETE,
    RF_OP_APPROVE,
    RF_OP_PAUSE,
    RF_OP_RESUME,
    RF_OP_ABANDON, // gives up on an unfinished request, whose records are then refused
} rf_op;

// What the Kubernetes bridge adds to a request. engine/admission/bridged.h has the rules.
typedef struct {
    rf_provenance from; // `asks` follows from the request's operation
    int64_t serial;     // of the resource's rf_bridged, as the bridge saw it; 0 if there was none
    bool confirmed;     // the object was read from the API server after that serial was seen
    bool insists;       // a person has approved this apply, though the log follows something else
} rf_bridge_request;

// What one record asks for.
typedef struct {
    rf_op op;
    // JSON. To delete or approve, its apiVersion, kind, name and namespace are enough. Blank for
    // the other operations.
    const char *manifest;
    const char *actor, *request_id, *sent_from;
    // The team whose topic the record came from, which the broker has verified. Blank for the
    // administrators. The records of one request all have the same team.
    const char *team;
    // With a team's manifest that has sealed values: shows that the sender has the key file.
    const char *proof;
    bool adopt;         // with RF_OP_APPLY
    int64_t generation; // with RF_OP_APPROVE: the generation approved; 0 for the current one
    // A request may span several records, which share a request id and are admitted together.
    // `following` is how many records come after this record. `records` is the total, or 0 if the
    // sender didn't say.
    int64_t following, records;
    // Set only when a composite makes the request. `parent` is the composite's key, which groups
    // the records as a request id does. `composition` is the key of the Composition that was
    // rendered, if any. `cause` is RESOURCE@OFFSET of the event that led to the request. `seen` is
    // how many records of the desired topic the composite's worker had processed; see rf_is_stale.
    const char *parent, *composition, *cause;
    int64_t seen;
    // The time that a rollback returns to, or 0. Such a record is a side effect. It is refused if a
    // request at or after the offset `seen` has changed its resource.
    int64_t rollback_to;
    bool side_effect; // as in Applied and DeleteRequested
    bool composed;    // with RF_OP_DELETE: allow it even if a composite owns the resource
    const rf_bridge_request *bridge; // or NULL
    // With RF_OP_APPLY: the manifest has only labels and annotations, which admission merges into
    // the stored manifest. Only with `overwrite` may they replace another value.
    bool patch, overwrite;
} rf_request;

// Encodes a request. Everything but the manifest travels in headers.
rf_record rf_request_record(rf_arena *arena, const rf_request *request);

#define RF_LONGEST_TEAM 40 // so that the name of its topic is within Kafka's limit
// Whether the text is a DNS label of at most RF_LONGEST_TEAM characters.
bool rf_is_team_name(const char *text);

// A schema registry's answer for one schema id. Exactly one member is set.
typedef struct {
    const char *json;
    // Why the record is rejected, worded to follow "the value names schema id 7, but ".
    const char *refusal;
} rf_writer_schema;

// Whether a value is in the Confluent wire format, and so needs its writer's schema.
bool rf_request_schema_id(rf_bytes value, uint32_t *id);

#endif
