// The cluster's CRDs, and a watch on the objects of each that refold knows.
#ifndef ENGINE_BRIDGING_KINDS_H
#define ENGINE_BRIDGING_KINDS_H

#include "engine/bridging/work.h"

// One CRD. It outlives the CRD's deletion, so its objects may keep a pointer to it. Its strings are
// on the heap.
typedef struct rf_watched_kind {
    rf_work work; // reads the whole CRD, and starts or stops the watch
    char *name;   // "PLURAL.GROUP"
    char *crd;    // JSON with only the metadata; NULL once the CRD has gone
    uint64_t crd_list;
    bool examined; // the members below come from the CRD as it is now
    bool terminating;
    rf_crossplane crossplane;
    uint64_t shape; // rf_crd_shape
    char *schema;   // JSON from rf_status_schema; NULL if refold made the CRD

    // These are set while the kind is watched.
    rf_kube_reflector *reflector;
    char *api_version, *kind, *plural;
    char *id; // the start of its resources' keys
    // The next kind with this id. A legacy group names the same resources as its successor.
    struct rf_watched_kind *same_id;
    bool synced;   // `objects` is complete and up to date
    char *refusal; // why the cluster won't list them, or NULL
    uint64_t list; // counts the lists
    rf_map objects;
} rf_watched_kind;

void rf_watched_kinds_open(rf_bridge *bridge);
void rf_watched_kinds_close(rf_bridge *bridge);
void rf_watched_kinds_turn(rf_bridge *bridge, rf_turn *turn);
void rf_watched_kinds_relist(rf_bridge *bridge);

// Whether the list of CRDs is complete and up to date.
bool rf_watched_kinds_are_known(const rf_bridge *bridge);
typedef struct {
    size_t kinds, objects;
    size_t unlisted; // CRDs not yet read, and kinds not yet listed, unless the cluster refuses
} rf_watch_counts;
rf_watch_counts rf_watched_kinds_count(const rf_bridge *bridge);

rf_watched_kind *rf_watched_kind_named(const rf_bridge *bridge, const char *crd_name); // or NULL
// The first of the kinds whose objects may have this resource key, or NULL.
rf_watched_kind *rf_watched_kind_of_key(const rf_bridge *bridge, const char *key);
// A hash of what a CRD serves, which the API server's defaults don't change.
uint64_t rf_crd_shape(const rf_value *crd);

// Each of these wakes what the change concerns.
void rf_watched_kinds_note_xrd(rf_bridge *bridge);
void rf_watched_kinds_note_crossplane(rf_bridge *bridge);
void rf_watched_kinds_note_state(rf_bridge *bridge); // any resource has changed

#endif
