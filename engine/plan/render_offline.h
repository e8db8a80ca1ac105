// Renders claims and composites from manifests alone, with no log and no cloud.
#ifndef ENGINE_PLAN_RENDER_OFFLINE_H
#define ENGINE_PLAN_RENDER_OFFLINE_H

#include "refold/manifest.h"

typedef struct {
    rf_value *resources; // a list of manifests, each composite's children right after it
    rf_value *warnings;  // a list of lines; filled in even on failure
} rf_offline_rendering;

// Renders each claim and composite in the set, down through nested composites, with the set's own
// Compositions. No resource exists yet, so any value that a child takes from a sibling's status is
// missing.
RF_MUST_CHECK bool rf_render_offline(const rf_manifests *set, rf_offline_rendering *result,
                                     rf_error *err);

#endif
