// Works out the request that brings back the manifests of a past moment, and what it can't bring
// back. It needs only the log. Pure.
#ifndef ENGINE_ROLLBACK_ROLLBACK_H
#define ENGINE_ROLLBACK_ROLLBACK_H

#include "engine/plan/plan.h"
#include "engine/query/search.h"
#include "engine/rollback/past.h"

// Set the first four and zero the rest. The results are in the search's arena.
typedef struct {
    const rf_past *past;
    // Its selector picks a resource whose labels match either then or now.
    const rf_search *search;
    const char *team;     // covers only what this team may change; NULL for the administrators
    struct rf_keys *keys; // if given, each sealed secret must open

    // XRDs first, then Compositions, other manifests and deletions. A record has its operation,
    // manifest, `rollback_to` and `seen`.
    rf_dry_record *records;
    size_t count;
    size_t deletions; // of those
    // Lists of {key, resource, message}: what can't come back, and what is left as it is.
    rf_value *losses, *kept;
} rf_rollback;

// Fails if the search finds nothing, names something that can't be rolled back, or selects a
// manifest with a secret that no key opens.
RF_MUST_CHECK bool rf_rollback_prepare(rf_rollback *rollback, const rf_state *state, rf_error *err);

#endif
