// Folds the provenance of the bridges' requests, and answers questions about it.
#include "engine/state/copies.h"

#include "engine/state/fold.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COPIES = 16 };

static rf_cluster_copy *first_copy(const rf_resource *resource) {
    return resource && resource->bridged ? resource->bridged->copies : NULL;
}

const rf_cluster_copy *rf_copy_in(const rf_resource *resource, const char *cluster) {
    const rf_cluster_copy *copy = first_copy(resource);
    while (copy && !rf_eq(copy->from.cluster, cluster))
        copy = copy->next;
    return copy;
}

const rf_cluster_copy *rf_driving_copy(const rf_resource *resource) {
    const rf_cluster_copy *copy = first_copy(resource);
    while (copy && !copy->drives)
        copy = copy->next;
    return copy;
}

int64_t rf_bridged_serial(const rf_resource *resource) {
    return resource && resource->bridged ? resource->bridged->serial : 0;
}

bool rf_was_applied(const rf_resource *resource) {
    return resource && resource->generation > 0;
}

bool rf_is_copy_of(const rf_cluster_copy *copy, const rf_provenance *object) {
    return copy && rf_eq(copy->from.uid, object->uid);
}

int64_t rf_version_number(const char *text) {
    if (rf_blank(text) || text[strspn(text, "0123456789")])
        return 0;
    unsigned long long number = strtoull(text, NULL, 10);
    return number <= INT64_MAX ? (int64_t)number : 0;
}

bool rf_is_behind(const rf_cluster_copy *copy, const rf_provenance *object) {
    if (!copy)
        return false;
    const rf_provenance *known = &copy->from;
    // A restore sets resourceVersions back, so between two objects they only break a tie.
    if (!rf_is_copy_of(copy, object))
        return object->created != known->created ? object->created < known->created
                                                 : object->version < known->version;
    return object->generation < known->generation || object->version < known->version ||
           (known->terminating && !object->terminating);
}

static void drop_copy(rf_cluster_copy **link) {
    rf_cluster_copy *copy = *link;
    const char **texts[] = {RF_COPY_TEXTS(copy)};
    for (size_t i = 0; i < RF_COUNT(texts); i++)
        rf_store_text(texts[i], NULL);
    *link = copy->next;
    free(copy);
}

void rf_forget_copies(rf_resource *resource) {
    while (first_copy(resource))
        drop_copy(&resource->bridged->copies);
    free(resource->bridged);
    resource->bridged = NULL;
}

// Moves the cluster's copy to the front, or adds one. Past the limit, the copy that was heard from
// longest ago makes room, unless its cluster leads.
static rf_cluster_copy *bring_forward(rf_bridged *bridged, const char *cluster) {
    rf_cluster_copy **link = &bridged->copies, **oldest = NULL;
    size_t count = 0;
    for (; *link && !rf_eq((*link)->from.cluster, cluster); link = &(*link)->next, count++)
        oldest = (*link)->leads ? oldest : link;
    rf_cluster_copy *copy = *link;
    if (copy)
        *link = copy->next;
    else if (count >= MOST_COPIES && oldest)
        drop_copy(oldest);
    copy = copy ? copy : rf_heap_alloc(sizeof *copy);
    copy->next = bridged->copies;
    return bridged->copies = copy;
}

static void store_request(rf_cluster_copy *copy, const rf_event *event) {
    const rf_provenance *from = event->provenance;
    rf_provenance *to = &copy->from;
    if (!rf_is_copy_of(copy, from))
        copy->drives = copy->superseded = copy->displaced = false;
    rf_store_text(&to->cluster, from->cluster);
    rf_store_text(&to->uid, from->uid);
    rf_store_text(&to->metadata, from->metadata);
    rf_store_text(&to->spec, from->spec);
    *to = (rf_provenance){to->cluster,      to->uid,          from->created, from->version,
                          from->generation, from->approvals,  to->metadata,  to->spec,
                          from->asks,       from->terminating};
    bool rejected = event->type == RF_REJECTED;
    copy->source = rf_request_end(event);
    copy->refusal = rejected ? event->rejected.refusal : RF_REFUSAL_NONE;
    rf_store_text(&copy->reason, rejected ? event->rejected.reason : NULL);
    if (copy->refusal == RF_REFUSAL_SUPERSEDED) {
        copy->superseded = true;
        copy->drives = false;
    }
}

// The first copy takes over.
static void take_over(rf_bridged *bridged) {
    rf_cluster_copy *copy = bridged->copies;
    copy->leads = copy->drives = true;
    copy->superseded = copy->displaced = false;
    for (rf_cluster_copy *other = copy->next; other; other = other->next) {
        other->displaced |= other->drives;
        other->leads = other->drives = false;
    }
}

// The resource that a bridge's request is about. It is added if the request was refused.
static rf_resource *subject_of(rf_folding *f) {
    const rf_event *event = f->event;
    if (!f->resource && !rf_blank(event->resource) &&
        rf_partition_of(event->resource, f->state->partition_count) == f->partition)
        f->resource = rf_resource_add(f->state, f->partition, event->resource);
    if (f->resource && !f->resource->bridged)
        f->resource->bridged = rf_heap_alloc(sizeof *f->resource->bridged);
    return f->resource;
}

void rf_note_copy(rf_folding *f) {
    const rf_event *event = f->event;
    if (!event->provenance_count) {
        if (f->resource && f->resource->bridged && f->new_generation)
            f->resource->bridged->overridden = true;
        return;
    }
    if (!subject_of(f))
        return;
    rf_bridged *bridged = f->resource->bridged;
    rf_cluster_copy *copy = bring_forward(bridged, event->provenance->cluster);
    bridged->serial++;
    if (event->provenance->asks == RF_ASKS_APPROVAL && copy->from.uid &&
        rf_is_copy_of(copy, event->provenance)) {
        copy->from.approvals = event->provenance->approvals;
        copy->from.version = event->provenance->version;
        return;
    }
    store_request(copy, event);
    if (event->type == RF_APPLIED)
        take_over(bridged);
    if (event->type == RF_APPLIED || event->type == RF_DELETE_REQUESTED)
        bridged->overridden = false;
}
