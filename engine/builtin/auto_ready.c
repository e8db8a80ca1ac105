// function-auto-ready: a resource that no earlier step has judged is ready if its Ready condition
// says so, or if it is a healthy Kubernetes object.
#include "engine/builtin/steps.h"

#include "engine/builtin/health.h"
#include "engine/patch/observed.h"

bool rf_looks_ready(const rf_value *object) {
    return rf_is_healthy(object) || rf_passes_checks(NULL, object);
}

const rf_value *rf_run_auto_ready(rf_arena *arena, const rf_value *request) {
    const rf_value *observed = rf_at(request, "observed.resources");
    rf_value *response = rf_response_to(arena, request);
    rf_value *resources = rf_edit(arena, rf_at(request, "desired.resources"));
    for (size_t i = 0; i < resources->count; i++) {
        rf_entry *each = &resources->entries[i];
        const char *said = rf_get_str(each->value, "ready");
        if ((!said || rf_eq(said, "READY_UNSPECIFIED")) &&
            rf_looks_ready(rf_get(rf_get(observed, each->key), "resource")))
            each->value = rf_with(arena, each->value, "ready", rf_string(arena, "READY_TRUE"));
    }
    return resources->count ? rf_with(arena, response, "desired.resources", resources) : response;
}
