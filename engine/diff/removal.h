// What follows when a manifest no longer sets a field, or a member of one: it is reset where its
// kind's file says how, and otherwise stops being managed. Pure.
#ifndef ENGINE_DIFF_REMOVAL_H
#define ENGINE_DIFF_REMOVAL_H

#include "refold/kind.h"
#include "refold/state.h"

// In an object's recorded inputs: {PATH: GENERATION} for what its manifest stopped setting in that
// generation, and was not reset. An entry stays until a manifest sets the path again.
#define RF_UNMANAGED "_unmanaged"

// The values of one field. Any may be NULL.
typedef struct {
    const rf_value *wanted, *recorded, *observed;
    const rf_value *inherited; // what came with an adoption
    const rf_value *initial;   // from initProvider
} rf_sides;

typedef struct {
    const rf_value
        *goal;    // the wanted value with its resets, or NULL if there is nothing to ask for
    bool rewrite; // it must be written, even if the object satisfies the goal
    // {PATH: what it still grants, in words, or null} for what is not reset.
    const rf_value *unmanaged;
} rf_removal;

// For a top-level field. Each of `all` is a whole set of inputs.
rf_removal rf_removal_of(rf_arena *arena, const rf_kind *kind, const rf_field *field, rf_sides all);

// One line for each path that the resource's newest manifest has stopped managing.
const rf_value *rf_unmanaged_warnings(rf_arena *arena, const rf_resource *resource);

#endif
