// What a step would harm, going by the `stakes` of its kind and the keys of its fields. Pure.
// Whether the step was asked for, or has been approved, is for the caller to say.
#ifndef ENGINE_HARM_HARM_H
#define ENGINE_HARM_HARM_H

#include "engine/resolve/view.h"

typedef enum { RF_HARMLESS, RF_LOSES_DATA, RF_INTERRUPTS, RF_EXPOSES } rf_harm_type;

typedef struct {
    rf_harm_type type;
    const char *words; // follows "it" or "which": "loses its items". NULL if it is harmless
} rf_harm;

const char *rf_harm_name(rf_harm_type type); // "loses data"

// What is at stake with this object: its kind's `stakes`, unless it is in a cluster.
rf_stakes rf_stakes_of(rf_arena *arena, const rf_kind *kind, const rf_object_state *object);
// The kind's `stakes.rescue`, which must not be NULL, for this object.
const char *rf_rescue_command(rf_arena *arena, const rf_kind *kind, const rf_identity *identity);
// The harm of deleting this object of the resource. A NULL object is harmless.
rf_harm rf_harm_of_deletion(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_object_state *object);
// The harm of replacing the object after these changes to immutable fields. Replacing a guard
// exposes nothing if its successor protects the same thing.
rf_harm rf_harm_of_replacement(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                               const rf_object_state *object, const rf_value *forced);
// The harm of an update that takes a top-level field from one value to another.
rf_harm rf_harm_of_change(rf_arena *arena, const rf_field *field, const rf_value *from,
                          const rf_value *to);
// rf_harm_of_change for a field of this object. It also notices when a Deny policy leaves a list of
// attached policies.
rf_harm rf_harm_of_update(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                          const rf_field *field, const rf_value *change);

#endif
