// What the hooks of GKE's clusters and node pools share.
#ifndef ADAPTERS_GCP_HOOKS_GKE_NODES_H
#define ADAPTERS_GCP_HOOKS_GKE_NODES_H

#include "adapters/cloud/table/operation.h"

// Drops the values that only mean "unset", spells out scopes, and gives blocks upstream's defaults.
void rf_gke_tidy(rf_arena *arena, rf_value *inputs);
// Hides what GKE has added to the manifest's nodeConfig.
void rf_gke_describe_nodes(rf_operation *op, rf_value *fields);
// The same for the list of OAuth scopes at the path.
void rf_gke_describe_scopes(rf_operation *op, rf_value *fields, const char *path);
// Gives the node configuration at the path in a create upstream's scopes, if it has none.
void rf_gke_default_scopes(rf_arena *arena, rf_value *params, const char *path);
// Shows the manifest's version in the field if the object has it in full, or with `or_later`, a
// later one.
void rf_gke_describe_version(rf_operation *op, rf_value *fields, const char *field, bool or_later);

#endif
