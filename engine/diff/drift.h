// Drift is what changed outside refold. An object's reading may also change because refold wrote
// to a neighbour, a resource that uses it: a Route shows in its table, a NAT gateway on its
// address.
#ifndef ENGINE_DIFF_DRIFT_H
#define ENGINE_DIFF_DRIFT_H

#include "engine/resolve/view.h"

// Fills in `explained`, `by_neighbours` and `reflected` of an `Observed` that is about to be
// appended for this object.
void rf_explain_reading(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                        const rf_object_state *object, rf_event *observed);

// A reading without the fields that the event says refold changed.
rf_value *rf_without_explained(rf_arena *arena, const rf_value *fields, const rf_event *observed);

#endif
