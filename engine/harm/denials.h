// The Deny statements of IAM policies. Pure.
// A policy is given as its text, or as a list of {name, policy}.
#ifndef ENGINE_HARM_DENIALS_H
#define ENGINE_HARM_DENIALS_H

#include "refold/value.h"

// A list of them, in normal form.
const rf_value *rf_denials(rf_arena *arena, const rf_value *policy);

// Whether `from` has a Deny statement that no single one of `to` is as wide as.
bool rf_denies_less(rf_arena *arena, const rf_value *from, const rf_value *to);

#endif
