// The next step of a claim or a composite. Its children are ordinary resources, which it requests
// on P.desired as a user would. Its status is journalled as engine/state/composite.h describes, so
// neither the fold nor rf_decide knows of composites. All of this is pure, except rf_learn_kinds.
#ifndef ENGINE_COMPOSE_COMPOSE_H
#define ENGINE_COMPOSE_COMPOSE_H

#include "engine/decide/decide.h"

// The next step of a resource of any kind, and the one entry point for the worker, `plan` and the
// commands that wait. Claims and composites are decided here, and all other kinds by rf_decide.
rf_step rf_next_step(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                     const rf_local *local);
// Updates rf_local.repeats with the requests of a step.
// Numbers the rf_child_request items in the buffer as the records of one request, and hashes them.
rf_child_requests rf_number_requests(rf_buf *gathered);
void rf_count_repeat(rf_repeats *repeats, const rf_child_requests *requests);

// The warnings of a composite's last rendering: a list of lines, or NULL.
const rf_value *rf_rendering_warnings(rf_arena *arena, const rf_resource *resource);
// Whether the key is an XRD's or a Composition's.
bool rf_is_definition(const char *key);
// Brings the catalogue up to date with the resource, if that is an XRD or a Composition.
void rf_learn_kinds(rf_catalog *catalog, const rf_resource *resource);

#endif
