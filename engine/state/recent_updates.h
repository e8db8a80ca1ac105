// An object's successful updates, by which `decide` tells a read that lags from drift.
#ifndef ENGINE_STATE_RECENT_UPDATES_H
#define ENGINE_STATE_RECENT_UPDATES_H

#include "refold/state.h"

// For the fold. Each takes the update's intent, and replaces what was known of that update.
void rf_note_whole_update(rf_object_state *object, const rf_intent *intent, int64_t time);
// `api_call` was one step of an update that needs more. A delete counts as an update with no name.
void rf_note_update_step(rf_object_state *object, const rf_intent *intent, const char *api_call,
                         int64_t time);
void rf_note_update_in_doubt(rf_object_state *object, const rf_intent *intent);

// When the update of that name was last completed, or 0 if it never was or has been begun again.
int64_t rf_updated_at(const rf_object_state *object, const char *update);
// When it was last completed in more than one step, or 0.
int64_t rf_updated_in_steps_at(rf_arena *arena, const rf_object_state *object, const char *update);
bool rf_has_unfinished_update(const rf_object_state *object); // some of its steps are done
bool rf_is_unfinished_update(const rf_object_state *object, const char *update); // NULL is not
// The API calls that have succeeded after `since`, as steps of the intent's update.
// If `stopped` isn't 0, the steps of the update that was completed at that time count too.
const rf_value *rf_steps_taken(rf_arena *arena, const rf_object_state *object,
                               const rf_intent *intent, int64_t since, int64_t stopped);

#endif
