// Fuzzes rendering. An input is XRDs, Compositions and claims. Whatever passes validation must
// render or give an error, and a second rendering must recognise the children of the first.
#include "engine/render/render.h"
#include "refold/files.h"
#include "refold/manifest.h"

#include <stdlib.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

static void render_twice(rf_arena *arena, rf_parent parent) {
    rf_rendering first, second;
    rf_error err;
    if (!rf_render(arena, &parent, &first, &err))
        return;
    rf_observed *observed = RF_NEW(arena, rf_observed, first.count + 1);
    const rf_value *status =
        rf_json_read(arena, "{\"atProvider\": {\"id\": \"i\", \"arn\": \"a\"}}");
    parent.observed = observed;
    for (const rf_child *child = first.children; child < first.children + first.count; child++)
        if (!child->incomplete)
            observed[parent.observed_count++] =
                (rf_observed){child->manifest.key, child->manifest.value,
                              .object = rf_with(arena, child->manifest.value, "status", status)};
    if (!rf_render(arena, &parent, &second, &err))
        return;
    for (size_t i = 0; i < first.count; i++)
        require(first.children[i].incomplete || second.children[i].observed);
}

static void render_with_each(rf_arena *arena, const rf_manifests *set, const rf_manifest *one) {
    rf_parent parent = {set->catalog, one->kind, one->key, .manifest = one->value};
    for (size_t i = 0; i < set->count; i++) {
        parent.composition = set->manifests[i].value;
        if (rf_eq(set->manifests[i].kind->id, RF_COMPOSITION_ID))
            render_twice(arena, parent);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_bytes text = {(const char *)data, size};
    rf_kind_source sources[] = {{.name = "local/Composition.yaml"},
                                {.name = "local/CompositeResourceDefinition.yaml"},
                                {.name = "kinds/aws/sqs/Queue.yaml"}};
    for (size_t i = 0; i < RF_COUNT(sources); i++)
        sources[i].text = rf_file_find(sources[i].name);
    rf_error err;
    rf_catalog *catalog = rf_catalog_new(sources, RF_COUNT(sources), NULL, &err);
    rf_manifests set = {&arena, catalog, .defers = true};
    rf_manifests_read(&set, "input", text);
    for (size_t i = 0; i < set.count; i++)
        if (rf_eq(set.manifests[i].kind->id, RF_XRD_ID))
            rf_catalog_define(catalog, set.manifests[i].key, set.manifests[i].json, 0);
    set = (rf_manifests){&arena, catalog, .reading = RF_READ_WHOLE};
    rf_manifests_read(&set, "input", text);
    for (size_t i = 0; i < set.count; i++)
        if (set.manifests[i].kind->definition)
            render_with_each(&arena, &set, &set.manifests[i]);
    rf_catalog_free(catalog);
    return 0;
}
