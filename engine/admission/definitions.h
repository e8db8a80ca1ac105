// Refuses an edit of an XRD or a Composition that would break existing composites or claims. Pure.
#ifndef ENGINE_ADMISSION_DEFINITIONS_H
#define ENGINE_ADMISSION_DEFINITIONS_H

#include "engine/admission/admission.h"

// Whether a validated XRD or Composition may replace the current one with the same key. True for
// any other kind. The catalogue must already have the batch's XRDs. `later` holds the keys that the
// rest of the batch applies, or deletes in a rollback.
RF_MUST_CHECK bool rf_check_redefinition(const rf_admission_gate *gate, const rf_map *later,
                                         const char *key, const char *json, rf_error *err);

#endif
