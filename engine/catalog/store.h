// The inside of a catalogue, for this folder's files only.
#ifndef ENGINE_CATALOG_STORE_H
#define ENGINE_CATALOG_STORE_H

#include "engine/catalog/index.h"
#include "refold/map.h"

struct rf_catalog {
    rf_arena arena;

    // Kinds from files.
    rf_kind_index index;
    rf_rules_lookup *rules_named;
    struct rf_parsed_kinds *parsed; // filled on first use, even through a const catalogue

    struct rf_cluster_kinds *cluster; // see cluster_kinds.h

    // What XRDs and Compositions have added.
    rf_buf added_kinds; // an array of rf_kind *: those of XRDs, and the log's cluster kinds
    rf_map xrd_kinds_by_id;
    rf_map definitions;  // rf_definition, by the XRD's key
    rf_map compositions; // by the Composition's key
};

// A catalogue of the index's kinds, each parsed from its compiled-in file on first use.
rf_catalog *rf_catalog_of_index(const rf_kind_index *index, rf_rules_lookup *rules_named);
// Takes a cluster-scoped or a namespaced id. NULL if there is no such kind.
const rf_kind *rf_kind_of_id(const rf_catalog *catalog, const char *id);
// The same, but only for the kinds of files and XRDs.
const rf_kind *rf_defined_kind(const rf_catalog *catalog, const char *id);
void rf_catalog_free_definitions(rf_catalog *catalog);

// cluster_kinds.c
void rf_cluster_kinds_init(rf_catalog *catalog);
void rf_cluster_kinds_free(rf_catalog *catalog);
// Makes the kind if need be. NULL unless a Composition may use it.
const rf_kind *rf_cluster_kind(const rf_catalog *catalog, const char *api_version,
                               const char *name);
// A kind that has been made, or NULL. With `in_log`, only one of which the log has a resource.
const rf_kind *rf_cluster_kind_of_id(const rf_catalog *catalog, const char *id, bool in_log);

#endif
