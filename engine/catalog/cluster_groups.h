// What the name of an API group says about its kinds, without asking a cluster.
#ifndef ENGINE_CATALOG_CLUSTER_GROUPS_H
#define ENGINE_CATALOG_CLUSTER_GROUPS_H

#include "refold/kind.h"

// The group as it is in a kind's id: "apps" for apps/v1, and "v1" for the core group.
const char *rf_group_of(rf_arena *arena, const char *api_version);

// The kinds of one of Kubernetes' own groups, as a list of names. NULL for any other group.
const rf_value *rf_kubernetes_kinds(rf_arena *arena, const char *group);
// The group of the kind of Kubernetes' own that has this lower-case name or plural, or NULL.
const char *rf_kubernetes_group_with(rf_arena *arena, const char *word, const char **name);
// The plural by Kubernetes' convention, in lower case. A CRD may have chosen another.
const char *rf_usual_plural(rf_arena *arena, const char *name);

// Whether the group is one of Crossplane's or a provider's, or a misspelling of one.
bool rf_is_provider_group(const char *group);
// Whether the group's kinds are for refold itself or for a tool, so that none can be delegated.
bool rf_is_reserved_group(const char *group);

// A pattern is a group in which * stands for any characters.
bool rf_is_group_pattern(const char *text);
bool rf_group_matches(const char *pattern, const char *group);
#define RF_EXPECTED_GROUP_PATTERN "an API group, such as helm.crossplane.io or *.azure.upbound.io"

#endif
