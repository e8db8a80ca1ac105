// The other objects that an Object reads: its spec.references and spec.connectionDetails.
#ifndef ENGINE_OBJECT_REFERENCES_H
#define ENGINE_OBJECT_REFERENCES_H

#include "refold/cluster_object.h"

// Whether the kind is provider-kubernetes's Object, and not another cluster kind.
bool rf_is_object_kind(const rf_kind *kind);

typedef struct {
    const char *label; // for messages: "references[0]"
    const char *api_version;
    rf_object_name source;
    const char *from; // a path in the source; NULL for a dependsOn
    const char *to;   // a path in the Object's manifest, or a key of its connection Secret
} rf_object_link;

typedef struct {
    const rf_object_link *items;
    size_t count;
} rf_object_links;

#define RF_EACH_LINK(link, links)                                                                  \
    for (const rf_object_link *link = (links).items; link && link < (links).items + (links).count; \
         link++)

// Both take a resource's whole manifest, and give nothing unless its kind is Object. A source
// without a namespace gets the Object's own, unless it is known to be cluster-scoped.
rf_object_links rf_object_references(rf_arena *arena, const rf_kind *kind,
                                     const rf_value *manifest);
rf_object_links rf_object_connection_details(rf_arena *arena, const rf_kind *kind,
                                             const rf_value *manifest);

bool rf_links_to_secret(const rf_object_link *link);
// The key that the source has if it is a resource of the log. NULL if its kind is unknown there.
const char *rf_link_key(rf_arena *arena, const rf_catalog *catalog, const rf_object_link *link);
// The source's value for a key of the connection Secret, or NULL if it has none yet.
const rf_value *rf_connection_detail(rf_arena *arena, const rf_object_link *detail,
                                     const rf_value *source);

#endif
