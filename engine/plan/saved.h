// A saved plan: the file of `plan --out`, and the comparison by which a worker checks it. Pure.
#ifndef ENGINE_PLAN_SAVED_H
#define ENGINE_PLAN_SAVED_H

#include "engine/plan/plan.h"

typedef struct {
    const rf_value *plan;      // the manifest of its Plan
    const rf_value *manifests; // a list of {key, manifest}, in order, with their secrets sealed
    bool adopt;
} rf_saved_plan;

// The Plan that a finished dry run comes to. `log_id` is blank if there is no log yet. Call it
// before rf_plan_report.
const rf_value *rf_plan_manifest(rf_arena *arena, rf_plan *plan, const char *name,
                                 const char *log_id);
// NULL if the plan has too many steps for one record.
const char *rf_saved_plan_text(rf_arena *arena, const rf_value *plan, const rf_manifests *set,
                               bool adopt, rf_error *err);
// Any bytes are safe to pass. The file's checksum is of its meaning, so white space may change.
RF_MUST_CHECK bool rf_saved_plan_read(rf_arena *arena, rf_bytes text, rf_saved_plan *saved,
                                      rf_error *err);

// One line that says how a finished dry run differs from the reviewed Plan, or NULL if it doesn't.
// It uses the dry run up, as rf_plan_report does.
const char *rf_plan_difference(rf_arena *arena, rf_plan *plan, const rf_value *reviewed);

#endif
