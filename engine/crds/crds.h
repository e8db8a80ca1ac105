// CustomResourceDefinitions (CRDs) for refold's kinds, in upstream's API groups. Pure.
//
// A CRD describes its kind's fields, and keeps those that it doesn't describe. So nothing is lost
// between versions without a webhook, and a misspelt field reaches admission, which names it.
#ifndef ENGINE_CRDS_CRDS_H
#define ENGINE_CRDS_CRDS_H

#include "refold/kind.h"

// Every CRD that refold makes has this label, with the value "true".
#define RF_CRD_LABEL "refold.io/crd"
// The CRD of a claim or a composite also has this annotation, with the name of its XRD.
#define RF_CRD_XRD_ANNOTATION "refold.io/xrd"

bool rf_kind_has_crd(const rf_kind *kind);

// Each of the next three gives a list of CRDs, which shares values with the catalogue.

// One for each of the catalogue's kinds in each of its scopes, and for Crossplane's packages.
const rf_value *rf_all_crds(rf_arena *arena, const rf_catalog *catalog);
// Those that a command line's words name. A word is a category such as "managed", or KIND[.GROUP],
// where KIND may be a plural or a short name and GROUP may be cut short. Only a whole GROUP names a
// legacy group. NULL on failure, with RF_BAD_INPUT.
const rf_value *rf_crds_named(rf_arena *arena, const rf_catalog *catalog, const rf_value *words,
                              rf_error *err);
// The composite's, and then the claim's if the XRD offers one.
const rf_value *rf_xrd_crds(rf_arena *arena, const rf_definition *xrd);

// Whether refold made the cluster's CRD, and whether it did so for this XRD. Only the CRD's
// metadata is read.
bool rf_crd_is_ours(const rf_value *crd);
bool rf_crd_is_of_xrd(const rf_value *crd, const rf_definition *xrd);

#endif
