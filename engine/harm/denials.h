// The Deny statements of IAM policies. Pure.
// A policy is given as its text, or as a list of {name, policy}.
#ifndef ENGINE_HARM_DENIALS_H
#define ENGINE_HARM_DENIALS_H

#include "refold/value.h"

// A list of the policy's Deny statements, in normal form.
const rf_value *rf_denials(rf_arena *arena, const rf_value *policy);

// Whether some Deny statement of `from` isn't covered by any single Deny statement of `to`.
bool rf_denies_less(rf_arena *arena, const rf_value *from, const rf_value *to);

#endif
