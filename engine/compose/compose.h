// What a claim or a composite does next. Its children are ordinary resources that it asks for on
// P.desired, and its status is journalled as an object that it only watches, so the fold and
// `decide` know nothing of it. Pure, but for rf_learn_kinds.
#ifndef ENGINE_COMPOSE_COMPOSE_H
#define ENGINE_COMPOSE_COMPOSE_H

#include "engine/decide/decide.h"
#include "refold/request.h"

typedef struct {
    const char *key;
    rf_request request; // `seen` is left to the caller
} rf_child_request;

// With any requests, the step is idle and busy: submit them, and ask again once they are admitted.
typedef struct {
    rf_step step;
    const rf_child_request *requests;
    size_t count;
    uint64_t signature; // of the requests
} rf_move;

// The requests that were last made for a resource, and how many times in a row. Zero for none.
typedef struct {
    uint64_t signature;
    int count;
} rf_repeats;

// rf_decide, for a resource of any kind.
rf_move rf_next_move(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                     const rf_local *local, rf_repeats repeats);
void rf_count_repeat(rf_repeats *repeats, const rf_move *move);

// The warnings of a composite's last rendering: a list of lines, or NULL.
const rf_value *rf_rendering_warnings(rf_arena *arena, const rf_resource *resource);
// Whether the key is an XRD's or a Composition's.
bool rf_is_definition(const char *key);
// Brings the catalogue up to date with the resource, if that is an XRD or a Composition.
void rf_learn_kinds(rf_catalog *catalog, const rf_resource *resource);

#endif
