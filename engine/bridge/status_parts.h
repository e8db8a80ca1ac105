// What the files behind status.h share.
#ifndef ENGINE_BRIDGE_STATUS_PARTS_H
#define ENGINE_BRIDGE_STATUS_PARTS_H

#include "engine/bridge/status.h"

// The reason of a condition that no worker has decided yet. The CRDs' default status has it too.
#define RF_PENDING_REASON "Pending"

// Synced, Ready, and then any others. `custom` has those that a composite's functions set.
const rf_value *rf_cluster_conditions(rf_arena *arena, const rf_status_facts *facts,
                                      const rf_value *custom);
// The list's condition of that type, or NULL.
const rf_value *rf_condition_named(const rf_value *conditions, const char *type);
// As much of the value as a schema from rf_status_schema allows, or NULL for none of it. A NULL
// schema allows all but nulls, which the API server would drop.
const rf_value *rf_fitted(rf_arena *arena, const rf_value *value, const rf_value *schema);

#endif
