// What a person has approved, and how they approve. Pure.
#ifndef ENGINE_HARM_APPROVAL_H
#define ENGINE_HARM_APPROVAL_H

#include "engine/harm/harm.h"

// Whether refold.io/replace and refold.io/delete count. They don't for a change by a team that
// needs review, whether to the resource or to a source.
bool rf_annotations_approve(const rf_view *view, const rf_resource *resource);
// Whether `refold approve`, or an annotation in force, allows the step that would otherwise be held
// for this cause.
bool rf_is_approved(const rf_view *view, const rf_resource *resource, const rf_spec *spec,
                    rf_cause cause);
// Why replacing this object needs approval even if it loses no data, or NULL. The text continues
// the sentence "changing x replaces the object, ".
const char *rf_why_replacing_needs_approval(const rf_spec *spec, const rf_object_state *object);
// The guard field that a new object would lack because fieldsFrom gives it no value, or NULL. A
// guard that the predecessor lacked too doesn't count. `predecessor` may be NULL.
const rf_field *rf_guard_left_empty(rf_arena *arena, const rf_spec *spec, const rf_value *inputs,
                                    const rf_object_state *predecessor);
// The harm of deleting the resource, if the deletion is a side effect that nobody has approved.
rf_harm rf_unapproved_deletion(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                               const rf_spec *spec);
// "refold approve Table orders -n shop". For a team's change that needs review, it also names the
// generation, the last edit of its sources, and a team that may approve.
const char *rf_approval_command(rf_arena *arena, const rf_view *view, const char *key);
// The end of that command, such as " --seen 7 --team platform". Blank where no team is involved.
const char *rf_approval_team_flags(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource);

#endif
