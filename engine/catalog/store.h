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

    // What XRDs and Compositions have added.
    rf_buf xrd_kinds;       // an array of rf_kind *, in the order in which they were first defined
    rf_map xrd_kinds_by_id; // the same kinds
    rf_map definitions;     // rf_definition, by the XRD's key
    rf_map compositions;    // by the Composition's key
};

// A catalogue of the index's kinds, each parsed from its compiled-in file on first use.
rf_catalog *rf_catalog_of_index(const rf_kind_index *index, rf_rules_lookup *rules_named);
// Takes a cluster-scoped or a namespaced id. NULL if there is no such kind.
const rf_kind *rf_kind_of_id(const rf_catalog *catalog, const char *id);
void rf_catalog_free_definitions(rf_catalog *catalog);

#endif
