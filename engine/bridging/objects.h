// The cluster's objects of one kind, as the watch last showed them. Each is kept as JSON text,
// without what no step reads.
#ifndef ENGINE_BRIDGING_OBJECTS_H
#define ENGINE_BRIDGING_OBJECTS_H

#include "engine/bridging/kinds.h"

// What write_status.c remembers. A status is kept only as a hash.
typedef struct {
    uint64_t shown;        // the object's status
    uint64_t sent, stored; // the last that was written, and what the API server made of it
    uint64_t note;         // the last note that was logged
    uint32_t writes;       // since the object's resource last had an event
    int64_t time;          // of the last write
    bool outdated; // a write has shown that there is a newer version, which the watch will bring
} rf_status_memory;

typedef struct {
    rf_work work; // takes the object's next step
    rf_watched_kind *kind;
    char *json;       // NULL once the object has gone
    char *unreadable; // as in rf_kube_change
    uint64_t list;    // the kind's list that last showed it
    bool recheck;     // as in rf_bridge_step
    rf_last_request last_request;
    rf_status_memory status;
    struct rf_exchange *exchange; // set from a call until its reply has been used
    // For an XRD: why its CRDs could not be written, and when that may be tried again.
    char *crd_problem;
    int64_t crd_retry_at;
    uint32_t crd_writes;
    char name[]; // "NAME" or "NAMESPACE/NAME", as a resource's key ends
} rf_watched;

// What must outlive a step, until its calls have been answered.
typedef struct rf_exchange {
    rf_arena arena;
    const rf_value *object;
    rf_bridge_reads reads;
    uint64_t list;          // the kind's, when the reads began
    uint64_t seen;          // the hash of the object's `json`, when the reads began
    const rf_value *events; // to post if the write works
    uint64_t status;        // the hash of the status that is being written
} rf_exchange;

rf_exchange *rf_exchange_begin(rf_watched *watched, const rf_value *object); // copies the object
void rf_exchange_end(rf_watched *watched);

void rf_objects_note(rf_watched_kind *kind, const rf_kube_change *change);
void rf_objects_drop_unlisted(const rf_watched_kind *kind);
void rf_objects_wake_all(const rf_watched_kind *kind);
void rf_objects_wake_rechecks(const rf_watched_kind *kind);
void rf_objects_free(rf_watched_kind *kind);

// Wakes the objects that name this resource.
void rf_objects_wake_key(const rf_bridge *bridge, const char *key);
// The first of them, or NULL.
const rf_value *rf_object_of_key(rf_arena *arena, const rf_bridge *bridge, const char *key);

// The object without its managedFields and kubectl's copy of its manifest.
rf_value *rf_without_bulk(rf_arena *arena, const rf_value *object);
uint64_t rf_status_hash(const rf_value *status);
const char *rf_watched_label(rf_arena *arena, const rf_watched *watched); // "Subnet/core-a"
// The object's path, or NULL with a warning if it can't have one. `subresource` may be NULL.
const char *rf_watched_path(rf_arena *arena, const rf_watched *watched, const char *subresource);
// Handles the reply to a write for the object, and returns whether the write worked. Either way,
// the next step comes when the watch shows the change that the write made, or lost to.
bool rf_watched_wrote(rf_watched *watched, const rf_kube_reply *reply, const char *what);

#endif
