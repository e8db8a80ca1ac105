// Checks a Usage, so that a typo can't make one that protects nothing.
#include "engine/spec/usage.h"
#include "engine/manifest/checker.h"

static void check_end(rf_checker *check, const rf_place *spec_at, const rf_spec *usage,
                      const char *name) {
    rf_place at = rf_place_of(spec_at, name);
    at.node = rf_mapping_of(at.node);
    rf_usage_end end = rf_usage_end_of(check->set->arena, check->set->catalog, usage, name);
    if (end.written && rf_checked_kind(check, &at, RF_KIND_OF_SOURCE) && end.fault)
        rf_problem(check, &at, "%s", end.fault);
}

void rf_check_usage(rf_checker *check, const rf_kind *kind, const rf_place *root,
                    const rf_value *manifest) {
    rf_arena *arena = check->set->arena;
    rf_place spec_at = rf_place_of(root, "spec");
    spec_at.node = rf_mapping_of(spec_at.node);
    rf_spec usage = rf_spec_read(arena, kind, rf_json(arena, manifest));
    check_end(check, &spec_at, &usage, RF_USED);
    check_end(check, &spec_at, &usage, RF_USER);
    if (!rf_at(manifest, "spec.by") && !rf_at(manifest, "spec.reason"))
        rf_problem(check, &spec_at, "needs `by` or `reason`, to say why the resource must stay");
}
