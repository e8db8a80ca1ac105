// Follows one collection: lists it in pages, and then watches it. It hands over one object at a
// time and keeps none. It never gives up, and backs off from 0.25 s to 30 s.
//
// It lists again whenever it may have missed something: after a 410, and after any failure, since
// the server that answers next may have been restored from a backup. A list has no deletions. What
// the owner knew before `listing`, and hasn't been handed by `synced`, has gone or no longer
// matches.
#ifndef ADAPTERS_KUBERNETES_CLIENT_REFLECTOR_H
#define ADAPTERS_KUBERNETES_CLIENT_REFLECTOR_H

#include "adapters/kubernetes/client/client.h"

typedef struct rf_kube_reflector rf_kube_reflector;

typedef struct {
    // With apiVersion and kind, even where a list leaves them out. Borrowed by the callback.
    const rf_value *object;
    bool gone; // deleted, or no longer selected; `object` is its last state
    // Set if refold can't read the object, such as one with a NUL in a string. `object` then has
    // only apiVersion, kind and those members of metadata that can be read.
    const char *unreadable;
} rf_kube_change;

typedef struct {
    const char *path;                            // from rf_kube_collection_path
    const char *label_selector, *field_selector; // may be blank
    bool metadata_only; // objects come as PartialObjectMetadata, annotations included
    void *owner;
    void (*changed)(void *owner, const rf_kube_change *change);
    // The rest may be NULL.
    void (*listing)(void *owner); // a list begins; it may begin again before it is complete
    void (*synced)(void *owner);  // the list is complete, and the watch goes on from it
    // The view is stale from now until the next `synced`. A kind that isn't served gives code 404.
    void (*failed)(void *owner, const rf_kube_status *status);
} rf_kube_watch;

// Copies the watch.
rf_kube_reflector *rf_kube_reflect(rf_kube_client *client, const rf_kube_watch *watch);
void rf_kube_reflector_relist(rf_kube_reflector *reflector); // drops the watch, and lists anew
void rf_kube_reflector_stop(rf_kube_reflector *reflector);   // frees it; no callback follows

#endif
