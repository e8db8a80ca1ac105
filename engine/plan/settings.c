// Lists the edits that change how refold treats a resource and not its cloud object, such as a new
// deletionPolicy.
#include "engine/plan/planner.h"

static void compare(rf_plan *plan, rf_value *lines, const char *path, const rf_value *from,
                    const rf_value *to) {
    rf_arena *arena = &plan->arena;
    if (rf_equal(from, to))
        return;
    rf_value *line = rf_object(arena);
    rf_set_str(arena, line, "path", path);
    rf_set(arena, line, "from", from);
    rf_set(arena, line, "to", to);
    rf_push(arena, lines, line);
}

static void compare_map(rf_plan *plan, rf_value *lines, const char *path, const rf_value *before,
                        const rf_value *after) {
    const rf_value *from = rf_at(before, path), *to = rf_at(after, path);
    RF_EACH(each, rf_merge(&plan->arena, from, to))
        if (!rf_eq(each->key, "refold.io/rendered")) // a hash that tracks a child's secrets
            compare(plan, lines, rf_format(&plan->arena, "%s[%s]", path, each->key),
                    rf_get(from, each->key), rf_get(to, each->key));
}

const rf_value *rf_plan_settings(rf_plan *plan, const rf_plan_subject *subject) {
    static const char *const paths[] = {"spec.deletionPolicy", "spec.managementPolicies",
                                        "spec.providerConfigRef.name"};
    rf_arena *arena = &plan->arena;
    const rf_resource *resource = subject->resource;
    const rf_kind *kind = rf_kind_of_key(plan->view.catalog, resource->key);
    const rf_value *before = rf_json_read(arena, subject->manifest_before);
    const rf_value *after = rf_json_read(arena, resource->manifest);
    rf_value *lines = rf_list(arena);
    if (!before || !after || !kind)
        return lines;
    compare_map(plan, lines, "metadata.annotations", before, after);
    compare_map(plan, lines, "metadata.labels", before, after);
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        compare(plan, lines, paths[i], rf_at(before, paths[i]), rf_at(after, paths[i]));
    const rf_field *all = &kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (field->local && !field->sensitive)
            compare(plan, lines, field->name,
                    rf_get(rf_at(before, "spec.forProvider"), field->name),
                    rf_get(rf_at(after, "spec.forProvider"), field->name));
    return lines;
}
