// Fuzzes a saved plan's file, and the reading of its steps. An input that isn't a whole file is
// taken as the manifest of a Plan.
#include "engine/harm/reviewed.h"
#include "engine/plan/saved.h"
#include "engine/state/store.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_steps(rf_arena *arena, const rf_value *manifest) {
    rf_state *state = rf_state_new(1);
    rf_resource *plan = rf_resource_add(state, 0, RF_PLAN_ID "/fuzz");
    rf_store_text(&plan->manifest, rf_json(arena, manifest));
    RF_EACH(each, rf_at(manifest, "spec.steps")) {
        const rf_value *step = NULL;
        if (!each->key || !rf_plan_of(arena, state, &(rf_resource){.key = each->key}, &step))
            continue;
        const rf_value *changes = rf_json_read(arena, "{\"tags\":{\"from\":1,\"to\":2}}");
        assert(rf_count(rf_unreviewed_changes(arena, step, changes)) <= 1);
        assert(rf_step_writes(step) || !rf_step_does(step, "update"));
    }
    rf_state_free(state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RF_SCRATCH(arena);
    rf_bytes text = {(const char *)data, size};
    rf_saved_plan saved;
    rf_error err = {0};
    if (rf_saved_plan_read(&arena, text, &saved, &err)) {
        read_steps(&arena, saved.plan);
        return 0;
    }
    assert(err.code == RF_BAD_INPUT);
    const rf_value *manifest = rf_json_parse(&arena, text, &err);
    if (!manifest)
        return 0;
    assert(*rf_review_hash(&arena, rf_json(&arena, manifest)));
    read_steps(&arena, manifest);
    const char *file = rf_saved_plan_text(&arena, manifest, &(rf_manifests){0}, false, &err);
    if (file && rf_saved_plan_read(&arena, rf_bytes_of(file), &saved, &err))
        assert(rf_equal(saved.plan, manifest));
    return 0;
}
