// The names by which a report may refer to an object, in the one spelling that the index compares.
#ifndef ENGINE_HINTS_NAMES_H
#define ENGINE_HINTS_NAMES_H

#include "refold/kind.h"
#include "refold/state.h"

// Each is an object whose keys are the names.
typedef struct {
    rf_value *own;     // any one of these identifies the object
    rf_value *key;     // all of these do so together
    rf_value *anchors; // those of `key` that are worth a look-up: parents and a given name
} rf_object_names;

// Gives only `key` and `anchors`, which is cheaper.
rf_object_names rf_key_names(rf_arena *arena, const rf_kind *kind, const rf_object_state *object);
rf_object_names rf_names_of(rf_arena *arena, const rf_kind *kind, const rf_object_state *object);
// A report's list of names as such an object. It also has the last part of each ARN, URL or path.
const rf_value *rf_reported_names(rf_arena *arena, const rf_value *names);

// What an action is about: "RolePolicy" for both AttachRolePolicy and DetachRolePolicy.
const char *rf_action_noun(const char *action);

#endif
