// A pause or a protection that a patch has set lasts until a patch removes it, or until a manifest
// states that annotation itself. Otherwise the next routine apply would lift it unnoticed. The
// stored manifest lists such annotations in RF_KEPT.
#ifndef ENGINE_SPEC_KEPT_H
#define ENGINE_SPEC_KEPT_H

#include "refold/value.h"

#define RF_KEPT "refold.io/kept" // an annotation: keys, joined by commas
#define RF_PAUSE_ANNOTATION "crossplane.io/paused"
#define RF_PROTECT_ANNOTATION "refold.io/protect"
#define RF_KEPT_PAUSE_TEXT "paused until `refold resume %s`" // takes the resource's label

bool rf_can_be_kept(const char *annotation);
bool rf_is_kept(const rf_value *manifest, const char *annotation);
// A quick test of a manifest's JSON, which may be NULL. False if nothing in it is kept.
bool rf_may_have_kept(const char *manifest);
// A copy of the manifest in which the annotation is kept, or is not.
const rf_value *rf_mark_kept(rf_arena *arena, const rf_value *manifest, const char *annotation,
                             bool kept);
// The manifest, with the kept annotations of `stored` that it doesn't state. `stored` may be NULL.
const rf_value *rf_with_kept(rf_arena *arena, const rf_value *manifest, const rf_value *stored);

#endif
