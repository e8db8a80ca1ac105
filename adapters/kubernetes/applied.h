// What refold sends in a server-side apply, and whether a live object still has it. Pure.
#ifndef ADAPTERS_KUBERNETES_APPLIED_H
#define ADAPTERS_KUBERNETES_APPLIED_H

#include "refold/event.h"
#include "refold/value.h"

#define RF_FIELD_MANAGER "refold"

// Annotations with these owner tags. If `tags` is NULL: a merge patch's nulls, which remove all of
// refold's annotations.
rf_value *rf_kube_owner_annotations(rf_arena *arena, const rf_owner_tags *tags);
rf_owner_tags rf_kube_owner_of(const rf_value *live);

// References fill in a manifest after it was validated, so it must be checked again.
RF_MUST_CHECK bool rf_kube_check(const rf_value *manifest, rf_error *err);

// The body of an apply: a manifest that has passed rf_kube_check, with refold's annotations.
const rf_value *rf_kube_applied(rf_arena *arena, const rf_value *manifest,
                                const rf_owner_tags *tags);

// The paths that the manifest states and the live object no longer has as refold applied them, as
// a list. It names only the first few.
const rf_value *rf_kube_drift(rf_arena *arena, const rf_value *manifest, const rf_value *live);

#endif
