// Fuzzes manifest validation. Any bytes must give manifests or one-line problems. An accepted
// manifest, written out as JSON or YAML, must be accepted again unchanged.
#include "refold/manifest.h"

#include "engine/catalog/cluster_kinds.h"
#include "refold/cloud.h"
#include "refold/yaml.h"

#include <stdlib.h>
#include <string.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static rf_manifests read_all(rf_arena *arena, rf_reading reading, rf_bytes text) {
    static rf_catalog *catalog;
    if (!catalog) {
        catalog = rf_catalog_builtin(rf_rules_named);
        rf_catalog_delegate(catalog, "provider", "elasticache.*");
        rf_catalog_delegate(catalog, "custom", "*.test");
    }
    rf_manifests set = {arena, catalog, .reading = reading};
    bool read = rf_manifests_read(&set, "input", text);
    require(read == !rf_count(set.problems));
    rf_manifests_finish(&set);
    RF_EACH(entry, set.problems) {
        const char *problem = rf_str(entry->value);
        require(rf_starts(problem, "input:") && !strpbrk(problem, "\n\r\033") &&
                rf_is_utf8(rf_bytes_of(problem)));
    }
    return set;
}

static const rf_manifest *read_again(rf_arena *arena, rf_reading reading, const char *text) {
    rf_manifests set = read_all(arena, reading, rf_bytes_of(text));
    require(set.count == 1 && !rf_count(set.problems));
    return set.manifests;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_manifests set = read_all(&arena, RF_READ_WHOLE, (rf_bytes){(const char *)data, size});
    for (const rf_manifest *first = set.manifests; set.count; set.count--, first++) {
        const char *yaml = rf_yaml(&arena, first->value);
        require(rf_equal(rf_json_read(&arena, first->json), first->value));
        require(rf_eq(read_again(&arena, RF_READ_WHOLE, first->json)->json, first->json));
        require(rf_eq(read_again(&arena, RF_READ_WHOLE, yaml)->json, first->json));
        require(rf_eq(read_again(&arena, RF_READ_NAMES, first->json)->key, first->key));
    }
    return 0;
}
