// The catalogue of the compiled-in kinds. This is a file of its own so that the indexer, which
// writes rf_builtin_index, links without it.
#include "engine/catalog/store.h"

rf_catalog *rf_catalog_builtin(rf_rules_lookup *rules_named) {
    return rf_catalog_of_index(&rf_builtin_index, rules_named);
}
