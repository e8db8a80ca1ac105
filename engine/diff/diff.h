// Compares a cloud object with its manifest. Pure.
#ifndef ENGINE_DIFF_DIFF_H
#define ENGINE_DIFF_DIFF_H

#include "engine/resolve/recorded.h"
#include "engine/resolve/resolve.h"

// Changes are {"FIELD": {"from": ..., "to": ...}}, as in rf_task. A change that resets members
// within the field also has "resets": true.
typedef struct {
    const rf_value *forced;       // changes that force a replacement; may have `region` and `_name`
    const char *call;             // the first update that is needed, or NULL
    const rf_value *changes;      // what that update changes
    const rf_value *pending;      // what all the needed updates change
    const rf_value *after_update; // the inputs to record once that update is done
    const rf_value *at_rest;      // the inputs to record if no update is made
    bool edited_to_match; // an immutable field was edited to the observed value, and so forces
                          // nothing
    // {PATH: what it grants, in words} for each field that grants access, can't be reset, and has
    // just been removed from the manifest.
    const rf_value *grants;
} rf_diff;

// `initial` is initProvider, resolved. With `needs_owner_tags`, the first update is "tags", even if
// no field differs.
rf_diff rf_diff_object(rf_arena *arena, const rf_kind *kind, const rf_object_state *object,
                       const rf_resolution *wanted, const rf_value *initial, bool needs_owner_tags);

// The field whose update is RF_RESUME, or NULL.
const rf_field *rf_resume_field(const rf_kind *kind);
// Whether the cloud refused an update for a cause that won't pass by itself.
bool rf_is_refused_update(const rf_failure *failure);

// What a create sends: defaults, then initProvider, then forProvider.
const rf_value *rf_create_inputs(rf_arena *arena, const rf_spec *spec, const rf_value *wanted,
                                 const rf_value *initial);

// Whether the observed fields are what a create with these inputs would give.
bool rf_shows_inputs(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                     const rf_value *fields);
// Whether the observed fields prove that these changes were made.
bool rf_shows_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes,
                      const rf_value *fields);
// The inputs to record for an object that was found, not created, with these observed fields: the
// wanted inputs, less those that the object doesn't have yet. With `up_to_date`, write-only fields
// are assumed to have their wanted values already.
const rf_value *rf_inputs_of_found(rf_arena *arena, const rf_kind *kind, const rf_value *inputs,
                                   const rf_value *fields, bool up_to_date);
// The inputs to record after an update that may or may not have happened. In either case, the next
// diff against them asks for whatever is still missing.
const rf_value *rf_inputs_in_doubt(rf_arena *arena, const rf_kind *kind, const rf_value *before,
                                   const rf_value *after, const rf_value *changes);

// For people: `cidrBlock ("10.0.0.0/16" to "10.1.0.0/16")`, and so on.
const char *rf_describe_changes(rf_arena *arena, const rf_kind *kind, const rf_value *changes);

// Whether the create of an object with these inputs leaves the field to an update.
bool rf_follows_create(const rf_field *field, const rf_value *inputs);

// Whether `want` has write-only members, such as a listener's client secret, and `known` doesn't
// have the same. No read shows them, so only the record of the last write can tell an edit.
bool rf_hidden_members_differ(rf_arena *arena, const rf_field *field, const rf_value *want,
                              const rf_value *known);

#endif
