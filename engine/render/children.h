// What every composite does with its children, whether patches or functions made them: it matches
// them with those that exist, and names, labels and validates them.
#ifndef ENGINE_RENDER_CHILDREN_H
#define ENGINE_RENDER_CHILDREN_H

#include "engine/render/render.h"

// The parent's metadata.uid, which patches may read and its children's owner references hold.
const rf_value *rf_parent_uid(rf_arena *arena, const rf_parent *parent);
// The composite's manifest, with the fields that Crossplane would have added.
const rf_value *rf_composite_as_read(rf_arena *arena, const rf_parent *parent);

// The name of the entry that an existing child was made for, or NULL if it doesn't say.
const char *rf_entry_name_of(const rf_observed *child);
// Checks that each existing child has the annotation that names its entry, and that no two children
// of a kind name the same entry. Guessing a child's entry could create an object twice, or delete
// an object that is in use.
RF_MUST_CHECK bool rf_check_entry_names(rf_arena *arena, const rf_parent *parent, rf_error *err);
// The existing child of this entry that has the same kind as the manifest `base`, or NULL.
const rf_observed *rf_observed_for(const rf_parent *parent, const char *entry,
                                   const rf_value *base);

// `manifest` with the child's name, namespace, labels and owner. A child that exists keeps its
// name. It also keeps its external name, unless `manifest` has one.
const rf_value *rf_with_child_metadata(rf_arena *arena, const rf_parent *parent,
                                       const rf_child *child, const rf_value *manifest);
// Validates child->manifest.value. An invalid child becomes `incomplete` if it waits for a
// sibling's value or the parent is leaving, and is otherwise a failure. Adds lines to `warnings`.
RF_MUST_CHECK bool rf_finish_child(rf_arena *arena, const rf_parent *parent, rf_child *child,
                                   rf_value *warnings, rf_error *err);
RF_MUST_CHECK bool rf_check_distinct_names(rf_arena *arena, const rf_rendering *out, rf_error *err);

// The fields that decide whether a deletion keeps the object.
extern const char *const rf_policy_paths[3];
// `old`, with each of those fields that `new` sets.
const rf_value *rf_with_policies_of(rf_arena *arena, const rf_value *old, const rf_value *new);

#endif
