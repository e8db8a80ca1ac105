// A delete needs only a manifest's name, but keeps the manifest's safeguards too, so that admission
// can refuse the delete if they were never applied.
#ifndef ENGINE_MANIFEST_SAFEGUARDS_H
#define ENGINE_MANIFEST_SAFEGUARDS_H

#include "engine/base/node.h"

// Returns `names` (apiVersion, kind and metadata) plus the document's safeguards:
// refold.io/protect, a pause, deletionPolicy and managementPolicies. The document needn't be valid.
// A value that may be a typo is read as the safer choice. A deletionPolicy is kept for admission to
// judge, since a CRD may have words of its own for it.
const rf_value *rf_with_safeguards(rf_arena *arena, const rf_value *names, const rf_node *document);

#endif
