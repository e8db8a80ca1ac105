// The cluster's Secrets that matter to the log: those that manifests name, which are forwarded, and
// connection Secrets, which are written. The bridge watches only the Secrets' metadata. It reads
// one when it may have work to do, and keeps nothing of its data.
#ifndef ENGINE_BRIDGING_SECRETS_H
#define ENGINE_BRIDGING_SECRETS_H

#include "engine/bridge/status.h"
#include "engine/bridging/work.h"

void rf_named_secrets_open(rf_bridge *bridge);
void rf_named_secrets_close(rf_bridge *bridge);
// Call for each event about a resource, and then flush before any work item runs.
void rf_named_secrets_note(rf_bridge *bridge, const rf_resource *resource);
void rf_named_secrets_flush(rf_bridge *bridge);
// Looks at every resource and Secret again, as when the cluster has been replaced.
void rf_named_secrets_relist(rf_bridge *bridge);

// False while the resource's connection Secret is about to be written: its object is then woken
// again. If the Secret can't be written, puts that in the verdict, unless it has a problem.
bool rf_connection_is_settled(rf_arena *arena, const rf_bridge *bridge, rf_status_facts *facts);
// If the bridge can't read or seal a Secret that the verdict's resource names, puts that in the
// verdict, unless it has a problem.
void rf_show_unforwarded_secret(rf_arena *arena, const rf_bridge *bridge,
                                rf_bridge_verdict *verdict);

#endif
