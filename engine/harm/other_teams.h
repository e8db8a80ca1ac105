// Finds the cloud objects of others that a team's resource would change or read. Teams that share
// credentials can name each other's objects by id, which no namespace shows. Pure.
#ifndef ENGINE_HARM_OTHER_TEAMS_H
#define ENGINE_HARM_OTHER_TEAMS_H

#include "engine/resolve/resolve.h"

// Whether the objects of `owner` are out of bounds for the resource.
bool rf_is_anothers(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                    const rf_resource *owner);

typedef struct rf_trespass {
    struct rf_trespass *next;
    const char *field; // that names the object
    const rf_resource *owner;
    const rf_object_state *object;
} rf_trespass;

// The objects of others that the resource names, in any account: as its own object, or as the one
// that it is a setting or a part of. NULL for a resource without a team.
const rf_trespass *rf_trespasses(rf_arena *arena, const rf_view *view, const rf_spec *spec,
                                 const rf_resolution *wanted);

#endif
