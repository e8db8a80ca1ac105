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

// Of deleting this object of the resource. A NULL object is harmless.
rf_harm rf_harm_of_deletion(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_object_state *object);
// Of replacing it after these changes to immutable fields. A guard whose successor stands in the
// same place is not lowered.
rf_harm rf_harm_of_replacement(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                               const rf_object_state *object, const rf_value *forced);
// Of an update that takes a top-level field from one value to another.
rf_harm rf_harm_of_change(rf_arena *arena, const rf_field *field, const rf_value *from,
                          const rf_value *to);
// The same for this object, where taking a policy out of a list may remove a guard too.
rf_harm rf_harm_of_update(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                          const rf_field *field, const rf_value *change);

#endif
