// What a reviewed plan allows while it runs. Such a plan is a resource of the kind Plan, whose
// spec.steps has an entry for each resource that it changes, and for their ancestors. Pure.
#ifndef ENGINE_HARM_REVIEWED_H
#define ENGINE_HARM_REVIEWED_H

#include "engine/resolve/view.h"

// The members of a step. All are strings of letters, digits, spaces and "=?_", or absent.
#define RF_STEP_ACTIONS "do"    // as in the plan's report, such as "adopt update"
#define RF_STEP_SUM "sum"       // a hash of all that the reviewer was shown
#define RF_STEP_OBJECT "object" // the serial of the object that the resource had, if any
// "FIELD=HASH" for each field that an update or a replacement changes. The hash is RF_ANY_VALUE if
// the value is known only after apply.
#define RF_STEP_SETS "sets"
#define RF_STEP_ADOPTS "adopts"     // a hash of the object's id, or RF_ANY_VALUE
#define RF_STEP_APPROVES "approves" // an rf_approval_word
// The resource's standing when pruning may begin: RF_PLAN_READY, or the reason of its hold.
#define RF_STEP_BEFORE_PRUNE "beforePrune"
#define RF_STEP_UNFINISHED "unfinished" // the plan leaves the resource held

#define RF_PLAN_READY "Ready"
#define RF_ANY_VALUE "?"

bool rf_is_plan(const char *key);
// The newest running plan that has a step for the resource, or NULL. Sets *step.
const rf_resource *rf_plan_of(rf_arena *arena, const rf_state *state, const rf_resource *resource,
                              const rf_value **step);
// Whether a request since the plan has named the resource or a claim or composite above it. The
// plan then neither approves nor limits the resource's steps.
bool rf_has_left_plan(rf_arena *arena, const rf_view *view, const rf_resource *plan,
                      const rf_resource *resource);
// Likewise, but only for a request that changed a manifest or asked for a deletion.
bool rf_was_edited_since(rf_arena *arena, const rf_view *view, const rf_resource *plan,
                         const rf_resource *resource);

bool rf_step_does(const rf_value *step, const char *action);
bool rf_step_writes(const rf_value *step); // whether it gives the resource an object, or changes it
// Those of an rf_diff's changes that the step lacks, or has with another value.
const rf_value *rf_unreviewed_changes(rf_arena *arena, const rf_value *step,
                                      const rf_value *changes);
// Hashes the text's meaning. A secret in it counts only by its keyed hash.
const char *rf_review_hash(rf_arena *arena, const char *text);
const char *rf_change_json(rf_arena *arena, const rf_value *change); // what RF_STEP_SETS hashes

// The key of the resource to approve in order to lift this resource's hold, or NULL.
const char *rf_awaited_approval(const rf_resource *held);
// What approving `subject` would allow, such as "replacement".
const char *rf_approval_word(const rf_resource *held, const rf_resource *subject);

#endif
