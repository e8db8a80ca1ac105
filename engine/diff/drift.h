// Tells drift, which is a change made outside refold, from the side effects of refold's own writes.
// An object's observation may change because refold wrote to a neighbour, a resource that uses the
// object. For example, a new Route shows in its RouteTable.
#ifndef ENGINE_DIFF_DRIFT_H
#define ENGINE_DIFF_DRIFT_H

#include "engine/resolve/view.h"

// Fills in `explained`, `by_neighbours` and `reflected` of an `Observed` that is about to be
// appended for this object.
void rf_explain_observation(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_object_state *object, rf_event *observed);

// The items that rf_item_holders gave at the object's last read, without their holders' keys. It
// needs no other partition, which a reader of the past may have folded to another moment.
const rf_value *rf_holders_on_record(rf_arena *arena, const rf_kind *kind,
                                     const rf_object_state *object);

// The observed fields, less those whose change the event attributes to refold.
rf_value *rf_without_explained(rf_arena *arena, const rf_value *fields, const rf_event *observed);

#endif
