// Kinds that live in the workers' cluster, and have no file: Kubernetes' own, those of CRDs, and
// those of providers whose groups are delegated. The catalogue makes such a kind when it is first
// asked for, from its name alone, so nothing here needs a cluster.
#ifndef ENGINE_CATALOG_CLUSTER_KINDS_H
#define ENGINE_CATALOG_CLUSTER_KINDS_H

#include "refold/kind.h"

#define RF_DELEGATION_VERSION "refold.io/v1alpha1"
#define RF_DELEGATION_ID "delegation.refold.io"
// The resource that keeps a copy of a composed Secret in the cluster.
#define RF_SECRET_COPY_VERSION "refold.io/v1alpha1"
#define RF_SECRET_COPY "SecretCopy"
#define RF_SECRET_COPY_ID "secretcopy.refold.io"

// Delegates the groups that fit the pattern, in place of what `source` delegated before. The source
// is a Delegation's key, or any other text. A NULL pattern delegates none. Both are copied.
void rf_catalog_delegate(rf_catalog *catalog, const char *source, const char *pattern);
// Whether a manifest in this group may be applied to the cluster without a composite.
bool rf_is_delegated(const rf_catalog *catalog, const char *api_version);
// Whether delegating its group would make the kind known. False for a kind that refold has, and for
// one that upstream's AWS or GCP provider lacks.
bool rf_may_be_delegated(const rf_catalog *catalog, const char *api_version, const char *kind);
// A delegated group that is spelt almost like this one, or NULL.
const char *rf_delegation_near(const rf_catalog *catalog, const char *group);
// If the kind is an XRD's or Kubernetes' own, and `group` looks like a mistake for its group, gives
// that group. Otherwise NULL.
const char *rf_group_meant(rf_arena *arena, const rf_catalog *catalog, const char *group,
                           const char *kind);

// Notes that the log has a resource of this kind. The kind is then listed with the catalogue's
// others, and stays known whatever becomes of its group.
void rf_catalog_learn_cluster_kind(rf_catalog *catalog, const char *api_version, const char *kind);
// False for a kind that was only taken to be a CRD's because nothing else defines it. The name may
// as well be mistyped, or belong to an XRD that is yet to come.
bool rf_kind_is_certain(const rf_catalog *catalog, const rf_kind *kind);
// One of Kubernetes' own kinds by a command line's NAME[.GROUP], whose group is ignored; or NULL.
const rf_kind *rf_kubernetes_kind_named(const rf_catalog *catalog, const char *word);
// Whether it is one of Kubernetes' own kinds, and not a CRD's.
bool rf_is_kubernetes_kind(const rf_kind *kind);

#endif
