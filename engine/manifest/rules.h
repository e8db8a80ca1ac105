// The CEL rules of an XRD, which stand under x-kubernetes-validations in its schema. Pure.
#ifndef ENGINE_MANIFEST_RULES_H
#define ENGINE_MANIFEST_RULES_H

#include "refold/kind.h"

// Whether the kind may have transition rules, which compare a manifest with the one before it.
bool rf_has_transition_rules(const rf_kind *kind);
// Checks a validated manifest against those rules; validation has checked all others. Both
// manifests are sealed and in canonical JSON. `old` is blank for a new resource.
RF_MUST_CHECK bool rf_check_transition(const rf_kind *kind, const char *old, const char *json,
                                       rf_error *err);

// Adds a line to `warnings` for each rule under `status` that a composite's new status breaks.
// `old` is its status so far, or NULL.
void rf_check_status(rf_arena *arena, const rf_kind *kind, const rf_value *manifest,
                     const rf_value *old, const rf_value *status, rf_value *warnings);

#endif
