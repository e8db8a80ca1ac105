// Who uses an object: resources of this log, and things in the cloud that refold doesn't manage.
// Pure.
#ifndef ENGINE_HARM_USERS_H
#define ENGINE_HARM_USERS_H

#include "engine/resolve/view.h"

enum { RF_DEEPEST_CHAIN = 64 }; // how far a walk follows users of users

typedef struct {
    const rf_resource **items;
    size_t count;
} rf_users;

// The resources that may use this one, sorted by key. A resource may appear twice.
rf_users rf_possible_users(rf_arena *arena, const rf_view *view, const rf_resource *resource);
// Whether `use`, which `object` has recorded, refers to an object of `source`. A use through
// fieldsFrom doesn't count.
bool rf_is_use_of(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                  const rf_use *use, const rf_resource *source);
// Whether `user` manages an existing object that uses `source`, in the sense of rf_is_use_of.
bool rf_blocks_deletion_of(rf_arena *arena, const rf_view *view, const rf_resource *user,
                           const rf_resource *source);

// Describes the first user that would still block the deletion after refold has deleted everything
// that it is going to, or returns NULL. `users` is the result of an RF_TASK_USERS for the
// resource's object. `heir` is the resource that takes the object over, or NULL; its users don't
// block. Nor does a user marked `idle`, if a person asked for the deletion.
const char *rf_unmanaged_user(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                              const rf_resource *heir, const rf_value *users);

#endif
