// The documents that only set a cluster up. Every client may send them, and refold keeps none.
#ifndef ENGINE_MANIFEST_PACKAGES_H
#define ENGINE_MANIFEST_PACKAGES_H

#include "engine/manifest/checker.h"

// Whether the document is a Namespace or one of Crossplane's packages. For a package, warns of what
// takes its place.
bool rf_skip_cluster_setup(rf_checker *check, const rf_node *document);

#endif
