// The rules of the Kubernetes bridge: the next step for one object of the cluster. Pure.
//
// The caller asks whenever the object, its CRD or its resource (`step.key`) changes, takes the
// step, and keeps nothing but the id of the last request that it sent. It must have folded the
// journal to its end once before it asks. Its views may lag, and other bridges may run: admission
// skips a request that was made from a stale view (engine/admission/bridged.h).
//
// There is no step for an object that is absent. Absence never deletes anything.
#ifndef ENGINE_BRIDGE_BRIDGE_H
#define ENGINE_BRIDGE_BRIDGE_H

#include "engine/state/in_cluster.h"
#include "refold/request.h"
#include "refold/state.h"

// What the cluster's Deployments say of the Crossplane controller for one kind.
typedef enum { RF_CROSSPLANE_UNSEEN, RF_CROSSPLANE_STOPPED, RF_CROSSPLANE_RUNNING } rf_crossplane;

// The answer to RF_BRIDGE_READ. Read the object first, then its CRD, then its Namespace, each with
// a plain GET. If the object or the CRD is gone, there is nothing more to do. If a read fails,
// start again later.
typedef struct {
    int64_t serial;            // copied from the step that asked for the reads
    const rf_value *crd;       // only its metadata is used; NULL for a Secret
    const rf_value *namespace; // likewise; NULL for a Secret or a cluster-scoped object
} rf_bridge_reads;

typedef struct {
    const rf_state *state;
    rf_catalog *catalog;          // changed during a call, and restored
    const struct rf_graph *graph; // flushed
    struct rf_keys *keys;         // if NULL, an object that holds a secret is refused
    const char *cluster;          // the cluster's identity, such as the uid of kube-system
    const char *take_over_from;   // that of a cluster whose resources move to this one, or NULL
    const char *team;             // that the bridge sends its requests as, or NULL
    bool unselected;              // the object doesn't match the bridge's selector
    bool crd_terminating;         // as the watch last showed it
    rf_crossplane crossplane;     // the highest that rf_crossplane_of gives for any Deployment
    const rf_bridge_reads *reads; // set only if the object is the one that these reads gave
} rf_bridge_facts;

typedef enum {
    RF_BRIDGE_IGNORE, // write nothing, not even a status; log `note`, if there is one
    RF_BRIDGE_READ,   // ask again with rf_bridge_reads
    // Replace metadata.finalizers with `finalizers`, in a JSON patch that tests the uid and the old
    // list (or the resourceVersion, if there was no list).
    RF_BRIDGE_FINALIZERS,
    // Append `request` to P.desired, unless it has the request_id of the last one sent for this
    // object. Send that again only if the append failed, or if state->admitted has passed it. The
    // journal's answer leads to the next step. If none comes, write the status of `verdict`.
    RF_BRIDGE_SUBMIT,
    RF_BRIDGE_STATUS, // write the status that `verdict` leads to, if the object's differs
} rf_bridge_action;

// Why the bridge, and not the resource's own state, decides the `Synced` condition.
typedef enum {
    RF_BRIDGE_FINE,
    RF_BRIDGE_WAITING,    // for something that is likely to come, such as an XRD; not a failure
    RF_BRIDGE_REJECTED,   // admission refuses the object's manifest, or its deletion
    RF_BRIDGE_SUPERSEDED, // the log follows another cluster, a newer copy or the command line
    RF_BRIDGE_HELD,       // the resource's own hold, with the annotation that approves it
} rf_bridge_problem;

// What the object's status is made from.
typedef struct {
    const rf_resource *resource; // NULL unless it exists in the log
    // The log has this generation of the object, so the resource's conditions are about it, once
    // the resource's observed_generation has caught up. If false, the object is not Ready.
    bool current;
    rf_bridge_problem problem;
    // Set with a problem. `Synced` must show both unchanged: an approval counts only if the object
    // shows the message that it answers.
    const char *reason, *message;
} rf_bridge_verdict;

typedef struct {
    rf_bridge_action action;
    const char *key; // of the object's resource, which may not exist
    // For the operator, and for an Event: why the object is ignored, or why its finalizer goes
    // while its resource stays. May be NULL.
    const char *note;
    // The step depends on other resources, so ask again after any change to the state. A delay of a
    // second is fine.
    bool recheck;
    int64_t serial;             // RF_BRIDGE_READ
    const rf_value *finalizers; // RF_BRIDGE_FINALIZERS: a list, which may be empty
    rf_request request;         // RF_BRIDGE_SUBMIT, sealed; the caller adds `actor` and `sent_from`
    rf_bridge_verdict verdict;  // RF_BRIDGE_STATUS and RF_BRIDGE_SUBMIT
} rf_bridge_step;

// `object` is whole, as the API server gave it, with apiVersion and kind; managedFields may be left
// out. The step borrows from the object and from the state.
rf_bridge_step rf_bridge_next(rf_arena *arena, const rf_bridge_facts *facts,
                              const rf_value *object);

// The keys, "secret.v1/NAMESPACE/NAME", of the Secrets to forward for a resource of the state. The
// list is empty unless this cluster drives the resource, or the claim or composite above it.
const rf_value *rf_bridge_named_secrets(rf_arena *arena, const rf_bridge_facts *facts,
                                        const rf_resource *resource);
// The step for a Secret that rf_bridge_named_secrets gave: IGNORE, READ or SUBMIT.
rf_bridge_step rf_bridge_next_for_secret(rf_arena *arena, const rf_bridge_facts *facts,
                                         const rf_value *secret);
// Whether this cluster drives the resource, or the claim or composite above it. Only then do its
// connection Secrets belong in this cluster.
bool rf_bridge_drives(rf_arena *arena, const rf_bridge_facts *facts, const rf_resource *resource);

// The annotation that says where the bridge wrote a Secret, as "NAMESPACE/NAME". People and tools
// copy Secrets with their annotations, and such a copy is theirs.
#define RF_WRITTEN_AT "refold.io/written-at"
bool rf_is_copied_secret(const rf_value *secret);

// The finalizer that the bridges of this log put on their objects.
const char *rf_bridge_finalizer(rf_arena *arena, const rf_state *state);
// Whether the Deployment is Crossplane's controller for the CRD's kind, and whether it runs. Of the
// CRD, only the metadata is used.
rf_crossplane rf_crossplane_of(const rf_value *deployment, const rf_value *crd);
// Whether the Deployment is one of Crossplane's at all. No other need be kept.
bool rf_is_crossplane(const rf_value *deployment);

#endif
