// What a replacement or a deletion would do to an object's direct and indirect users, as far as the
// state shows. `decide` asks before the first write, so that a change is never left half done.
// Pure.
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
    // The most serious obstacle. Among equals it is the first by key, so that a hold's message is
    // stable.
    rf_obstacle obstacle;
    // What the replacement interrupts, or NULL. For example: "Instance/web does without
    // SecurityGroup/web meanwhile, and 2 more are affected". Resources that need an approval of
    // their own are left out.
    const char *interruption;
} rf_cascade;

// The effects of replacing the resource's current object. With `deletes_first`, the old object is
// deleted before its successor is created.
rf_cascade rf_cascade_of_replacement(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource, bool deletes_first);
// What keeps the resource's own current object from being replaced, approvals aside.
rf_obstacle rf_obstacle_to_replacing(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource, bool deletes_first);
// An obstacle to deleting those of the resource's users that are being deleted along with it.
rf_obstacle rf_obstacle_among_users(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource);

// The keys of the users whose objects would be deleted if the resource were replaced or deleted.
const rf_value *rf_users_deleted_with(rf_arena *arena, const rf_view *view,
                                      const rf_resource *resource);

// A field such as deletionProtection that is on, and makes the cloud refuse the delete; or NULL.
const rf_field *rf_blocking_field(rf_arena *arena, const rf_spec *spec,
                                  const rf_object_state *object);

#endif
