// Reads the pages of a list and the events of a watch, with no I/O.
#ifndef ADAPTERS_KUBERNETES_CLIENT_LISTING_H
#define ADAPTERS_KUBERNETES_CLIENT_LISTING_H

#include "adapters/kubernetes/client/reflector.h"
#include "adapters/kubernetes/client/spans.h"

typedef struct {
    const char *api_version, *kind; // of the items
    const char *version;            // the list's resourceVersion
    const char *next;               // the token for the next page; blank on the last
    rf_json_cursor items;           // points into the body
} rf_kube_page;

// False unless the body is a whole list, since a reply that only looks empty would read as
// deletions.
RF_MUST_CHECK bool rf_kube_page_read(rf_arena *arena, rf_bytes body, rf_kube_page *page);
// False after the last item.
bool rf_kube_page_next(rf_arena *arena, rf_kube_page *page, rf_kube_change *change);

typedef enum {
    RF_KUBE_CHANGED,  // `change` and `version` are set
    RF_KUBE_BOOKMARK, // `version` is set
    RF_KUBE_FAILED,   // `status` is set
    RF_KUBE_GARBLED,
} rf_kube_event_type;

typedef struct {
    rf_kube_event_type type;
    rf_kube_change change;
    const char *version;
    rf_kube_status status;
} rf_kube_event;

rf_kube_event rf_kube_event_read(rf_arena *arena, rf_bytes line);

#endif
