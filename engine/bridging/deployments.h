// Crossplane's Deployments, which show whether a controller of Crossplane runs for a kind.
#ifndef ENGINE_BRIDGING_DEPLOYMENTS_H
#define ENGINE_BRIDGING_DEPLOYMENTS_H

#include "engine/bridging/context.h"

// `changed` is called whenever rf_deployments_verdict may give another answer.
void rf_deployments_open(rf_bridge *bridge, void (*changed)(rf_bridge *bridge));
void rf_deployments_close(rf_bridge *bridge);
void rf_deployments_relist(rf_bridge *bridge);

// Whether they have been listed, or the cluster has refused to list them.
bool rf_deployments_are_known(const rf_bridge *bridge);
rf_crossplane rf_deployments_verdict(const rf_bridge *bridge, const rf_value *crd);

#endif
