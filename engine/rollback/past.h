// What a rollback needs to know of a past moment. It is a copy, so that the state of that moment
// can be freed before the present one is folded.
#ifndef ENGINE_ROLLBACK_PAST_H
#define ENGINE_ROLLBACK_PAST_H

#include "refold/kind.h"
#include "refold/worker.h"

typedef struct {
    const char *key;
    const char *manifest; // as rf_standing_manifest gives it; NULL if nobody wanted the resource
    const char *composer; // as rf_composer_of gives it

    // The cloud object that the resource held. The rest is zero if `serial` is RF_NONE.
    int64_t serial;
    rf_identity identity;
    const char *birth, *inputs;
    const char *holds; // the data that the object had, in words, or NULL
} rf_past_resource;

// Start with a zeroed one.
typedef struct {
    rf_arena arena;
    rf_map resources; // of rf_past_resource, by key
    int64_t time;
    int64_t began; // when the log was made
    // The latest event of that moment, whose position names the same moment.
    struct {
        int32_t partition;
        int64_t offset, time;
    } latest;
    // A request's events are in several partitions, and the moment may fall among them. If so, fold
    // the whole journal with rf_past_completing_hooks, or the past has half of that request.
    bool splits_request;

    // Private.
    int64_t last_request; // where the last request that had begun ends on P.desired
    int64_t *ends;        // of the partitions
    const rf_catalog *catalog;
    const rf_state *state;
} rf_past;

// Fold the journal up to the moment with these hooks, and then take the state.
rf_worker_hooks rf_past_hooks(rf_past *past);
void rf_past_take(rf_past *past, const rf_catalog *catalog, const rf_state *state, int64_t time);
// The catalogue and the state are those of the worker that gets the hooks.
rf_worker_hooks rf_past_completing_hooks(rf_past *past, const rf_catalog *catalog,
                                         const rf_state *state);
void rf_past_free(rf_past *past);

// The manifest that the resource had, or NULL.
const char *rf_past_manifest(const rf_past *past, const char *key);

#endif
