// Fuzzes what is made of a manifest and a live object, given as a JSON list of the two.
#include "adapters/kubernetes/applied.h"
#include "adapters/kubernetes/drift.h"
#include "refold/cluster_object.h"

#include <assert.h>

static void check_name(rf_arena *arena, const rf_value *manifest) {
    rf_value *inputs = rf_object(arena);
    rf_set(arena, inputs, "manifest", manifest);
    rf_cluster_object_rules.tidy(arena, inputs);
    rf_object_name read;
    if (rf_object_name_parse(arena, rf_get_str(inputs, RF_NAME_INPUT), &read))
        assert(rf_blank(read.namespace) ==
               rf_blank(rf_str(rf_at(inputs, "manifest.metadata.namespace"))));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_error err;
    const rf_value *both = rf_json_parse(&arena, (rf_bytes){(const char *)data, size}, &err);
    const rf_value *manifest = rf_item(both, 0);
    check_name(&arena, manifest);
    assert(rf_count(rf_kube_drift(&arena, manifest, rf_item(both, 1))) <= RF_MOST_DRIFTED_PATHS);
    if (rf_kube_check(manifest, &err)) {
        const rf_value *applied =
            rf_kube_applied(&arena, manifest, &(rf_owner_tags){"l", "u", "t"});
        assert(rf_eq(rf_kube_owner_of(applied).token, "t"));
    }
    return 0;
}
