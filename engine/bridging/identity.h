// Which cluster answers at the kubeconfig's address: the uid of its namespace kube-system.
#ifndef ENGINE_BRIDGING_IDENTITY_H
#define ENGINE_BRIDGING_IDENTITY_H

#include "engine/bridging/context.h"

// `replaced` is called if the identity changes, when all that was read so far is another cluster's.
void rf_cluster_identity_open(rf_bridge *bridge, void (*replaced)(rf_bridge *bridge));
void rf_cluster_identity_close(rf_bridge *bridge);
void rf_cluster_identity_turn(rf_bridge *bridge, rf_turn *turn);

// Call after each list. A broken watch may have come back to another cluster, so the identity is
// read again before any step rests on that list.
void rf_cluster_identity_doubt(rf_bridge *bridge);
bool rf_cluster_identity_is_known(const rf_bridge *bridge);

#endif
