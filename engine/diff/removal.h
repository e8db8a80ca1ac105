// What happens when a field, or a member of one, is removed from a manifest. It is reset if the
// kind's file says how, and otherwise it stops being managed. Pure.
#ifndef ENGINE_DIFF_REMOVAL_H
#define ENGINE_DIFF_REMOVAL_H

#include "engine/resolve/recorded.h"
#include "refold/kind.h"

// The versions of one value that are compared. Any may be NULL.
typedef struct {
    const rf_value *wanted, *recorded, *observed;
    const rf_value *inherited; // as recorded when the object was adopted
    const rf_value *initial;   // from initProvider
} rf_sides;

typedef struct {
    const rf_value
        *goal;    // the wanted value with its resets, or NULL if there is nothing to ask for
    bool rewrite; // the field must be written, even if the object satisfies the goal
    // The removed paths that aren't reset: {PATH: what it still grants, in words, or null}.
    const rf_value *unmanaged;
} rf_removal;

// `field` is a top-level field. Each member of `all` is a whole forProvider, not just this field's
// value.
rf_removal rf_removal_of(rf_arena *arena, const rf_kind *kind, const rf_field *field, rf_sides all);

// One line for each path that the resource's newest manifest has stopped managing.
const rf_value *rf_unmanaged_warnings(rf_arena *arena, const rf_resource *resource);

#endif
