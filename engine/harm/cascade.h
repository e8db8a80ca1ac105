// What a replacement or a deletion would do to the resources that use an object, and to those that
// use theirs, as far as the state shows. It is asked before the first write. Pure.
#ifndef ENGINE_HARM_CASCADE_H
#define ENGINE_HARM_CASCADE_H

#include "engine/resolve/view.h"

// A resource that keeps a change from going through.
typedef struct {
    const rf_resource *resource; // NULL if there is none
    rf_cause why;                // RF_CAUSE_FORBIDDEN, _BLOCKED, _USED or _OTHER_APPROVAL
    const char *words;           // follows "it" or "which", and ends with the way out
    const char *also_await;      // the key of the claim or composite that imposes it, or NULL
} rf_obstacle;

typedef struct {
    // The gravest, and of those the first by key, so that a hold's message stays the same.
    rf_obstacle obstacle;
    // What it interrupts, or NULL: "Instance/web does without it meanwhile, and so do 2 others".
    // Resources that need an approval of their own are left out.
    const char *interruption;
} rf_cascade;

// Of replacing the resource's current object. With `deletes_first`, that goes before its successor
// is made.
rf_cascade rf_cascade_of_replacement(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource, bool deletes_first);
// What keeps the resource's own current object from being replaced, approvals aside.
rf_obstacle rf_obstacle_to_replacing(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource, bool deletes_first);
// The same for the deletion of the resources that use it and are being deleted too.
rf_obstacle rf_obstacle_among_users(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource);

// The keys of the users whose objects would be deleted in its replacement or its deletion.
const rf_value *rf_users_deleted_with(rf_arena *arena, const rf_view *view,
                                      const rf_resource *resource);

// The field that the object has set and that makes the cloud refuse to delete it, or NULL.
const rf_field *rf_blocking_field(rf_arena *arena, const rf_spec *spec,
                                  const rf_object_state *object);
// Of what RF_TASK_USERS gave, the first that is neither the resource's nor that of one which uses
// it, by any way round. Gives its words, or NULL. One that is `idle` doesn't stop a deletion that a
// person asked for.
// Nor is one a stranger that refers to `heir`, which gets the object and may be NULL.
const char *rf_foreign_user(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_resource *heir, const rf_value *users);

#endif
