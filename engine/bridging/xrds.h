// Gives the cluster the CRDs of its XRDs, as Crossplane does. It never deletes a CRD, and never
// changes one that refold didn't make for that XRD.
#ifndef ENGINE_BRIDGING_XRDS_H
#define ENGINE_BRIDGING_XRDS_H

#include "engine/bridge/status.h"
#include "engine/bridging/objects.h"

// Does nothing unless the facts are those of an XRD that the log has. Fills in `established` and
// `crd_problem`. False if the status must wait: the object's work item will run again.
bool rf_apply_crds(rf_arena *arena, rf_watched *watched, rf_status_facts *facts);

#endif
