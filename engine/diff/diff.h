// What separates an object from its manifest.
#ifndef ENGINE_DIFF_DIFF_H
#define ENGINE_DIFF_DIFF_H

#include "engine/resolve/resolve.h"

// Recorded for a write-only field whose value in the cloud is in doubt. It equals no input.
#define RF_IN_DOUBT "$unknown"

// Changes are {"FIELD": {"from": ..., "to": ...}}, as in rf_task. One that resets members
// within the field also has "resets": true.
typedef struct {
    const rf_value *forced;  // changes that need another object; `region` and `_name` among them
    const char *call;        // the first update that is needed, or NULL
    const rf_value *changes; // what that update changes
    const rf_value *pending; // what all the needed updates change
    const rf_value *after_update; // the inputs to record once that update is done
    const rf_value *at_rest;      // the inputs to record if no update is made
    bool excused; // an immutable field was edited to what the cloud shows, and so forces nothing
    // {PATH: words} for the grants that the manifest has just dropped, and that can't be reset.
    const rf_value *grants;
} rf_diff;

// `initial` is initProvider, resolved. With `needs_owner_tags`, the update "tags" is needed in any
// case.
rf_diff rf_diff_object(rf_arena *arena, const rf_kind *kind, const rf_object_state *object,
                       const rf_resolution *wanted, const rf_value *initial, bool needs_owner_tags);

// The field whose update is RF_RESUME, or NULL.
const rf_field *rf_resume_field(const rf_kind *kind);
// Whether the cloud refused an update for a cause that won't pass by itself.
bool rf_is_refused_update(const rf_failure *failure);

// What a create sends: defaults, then initProvider, then forProvider.
const rf_value *rf_create_inputs(rf_arena *arena, const rf_spec *spec, const rf_value *wanted,
                                 const rf_value *initial);
// The inputs as last written, or else as they were at adoption.
const char *rf_recorded_text(const rf_object_state *object);
const rf_value *rf_recorded_inputs(rf_arena *arena, const rf_object_state *object);

// Whether fields as read are what a create with these inputs would give.
bool rf_shows_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                     const rf_value *fields);
// Whether fields as read prove that these changes were made.
bool rf_shows_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes,
                      const rf_value *fields);
// Of these inputs, those that may go on record for an object that was found with these fields.
// With `up_to_date`, what reads do not show is taken to have been written already.
const rf_value *rf_credible_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                                   const rf_value *fields, bool up_to_date);
// What to record after an update that may or may not have happened, so that whichever it was, the
// next diff puts it right.
const rf_value *rf_blurred_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *before,
                                  const rf_value *after, const rf_value *changes);

// For people: `cidrBlock ("10.0.0.0/16" to "10.1.0.0/16")`, and so on.
const char *rf_tell_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes);

#endif
