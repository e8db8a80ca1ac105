// What the state knows of a resource's objects in Kubernetes clusters. The fold keeps the last
// request of each cluster's bridge, admitted or not, so that a bridge needs no memory of its own.
#ifndef ENGINE_STATE_COPIES_H
#define ENGINE_STATE_COPIES_H

#include "refold/state.h"

#define RF_COPY_TEXTS(c)                                                                           \
    &(c)->from.cluster, &(c)->from.uid, &(c)->from.metadata, &(c)->from.spec, &(c)->reason

// Each accepts a NULL resource.
const rf_cluster_copy *rf_copy_in(const rf_resource *resource, const char *cluster);
const rf_cluster_copy *rf_driving_copy(const rf_resource *resource);
int64_t rf_bridged_serial(const rf_resource *resource);
// Whether the resource exists, or once did.
bool rf_was_applied(const rf_resource *resource);

// Both accept a NULL copy, and give false.
bool rf_is_copy_of(const rf_cluster_copy *copy, const rf_provenance *object);
// Whether the object is older than what the journal has heard from its cluster. Either the view of
// it is stale, or the cluster was restored from a backup.
bool rf_is_behind(const rf_cluster_copy *copy, const rf_provenance *object);

void rf_forget_copies(rf_resource *resource);

// A resourceVersion as a number. 0 if the text is NULL, is not all digits, or is too large.
int64_t rf_version_number(const char *text);

#endif
