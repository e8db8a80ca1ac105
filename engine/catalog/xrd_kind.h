// Turns a CompositeResourceDefinition (XRD) into kinds.
#ifndef ENGINE_CATALOG_XRD_KIND_H
#define ENGINE_CATALOG_XRD_KIND_H

#include "refold/kind.h"

// Fills `kind` with the composite or the claim of a validated XRD. The kind borrows from the XRD,
// and the caller sets its `definition`. False if the XRD defines no such kind.
bool rf_kind_define(rf_arena *arena, const rf_value *xrd, bool claim, rf_kind *kind);

#endif
