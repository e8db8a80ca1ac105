// Says how the steps that a plan would take now differ from those that were reviewed.
#include "engine/plan/saved.h"

#include "engine/plan/planner.h"
#include "engine/spec/label.h"

enum { MOST_RESOURCES = 8, MOST_FIELDS = 4, LONGEST_VALUE = 60, LONGEST_NAME = 300 };

static const char *value_text(rf_arena *arena, const rf_value *value) {
    return value ? rf_one_line(arena, rf_json(arena, value), LONGEST_VALUE) : "unset";
}

// Such as ` (delaySeconds 5 -> 0, ...)`. A create's fields are the manifest's, and say nothing new.
static const char *fields_text(rf_arena *arena, const rf_value *report, const char *key) {
    rf_buf out = {.arena = arena};
    size_t count = 0;
    RF_EACH(change, rf_get(report, "changes")) {
        if (!rf_eq(rf_get_str(change->value, "key"), key) ||
            rf_eq(rf_get_str(change->value, "action"), "create"))
            continue;
        RF_EACH(field, rf_get(change->value, "fields"))
            if (count++ < MOST_FIELDS)
                rf_buf_format(&out, "%s%s %s -> %s", out.size ? ", " : " (",
                              rf_get_str(field->value, "path"),
                              value_text(arena, rf_get(field->value, "from")),
                              value_text(arena, rf_get(field->value, "to")));
    }
    if (count)
        rf_buf_str(&out, count > MOST_FIELDS ? ", ...)" : ")");
    return rf_buf_text(&out);
}

static const char *actions_of(rf_arena *arena, const rf_value *step) {
    const char *actions = rf_get_str(step, RF_STEP_ACTIONS);
    return actions ? rf_one_line(arena, actions, LONGEST_VALUE) : "nothing";
}

static const char *step_difference(rf_arena *arena, const rf_value *then, const rf_value *now,
                                   const char *fields) {
    const char *planned = actions_of(arena, then), *actual = actions_of(arena, now);
    if (!rf_eq(planned, actual))
        return rf_format(arena, "the plan has %s, and now it takes %s%s", planned, actual, fields);
    if (!rf_equal(rf_get(then, RF_STEP_OBJECT), rf_get(now, RF_STEP_OBJECT)))
        return "it has another object now";
    if (!rf_equal(rf_get(then, RF_STEP_APPROVES), rf_get(now, RF_STEP_APPROVES)))
        return rf_format(arena, "its %s %s approval now%s", actual,
                         rf_get(now, RF_STEP_APPROVES) ? "needs" : "needs no", fields);
    return *fields ? rf_format(arena, "its %s is another one now%s", actual, fields)
                   : rf_format(arena,
                               "its manifest, its values or its account have changed, so "
                               "its %s is another one now",
                               actual);
}

static const char *differences(rf_arena *arena, const rf_plan *plan, const rf_value *report,
                               const rf_value *then, const rf_value *now) {
    rf_buf out = {.arena = arena};
    size_t count = 0;
    RF_EACH(each, rf_merge(arena, then, now)) {
        const rf_value *planned = rf_get(then, each->key), *actual = rf_get(now, each->key);
        if (rf_equal(planned, actual) || count++ >= MOST_RESOURCES)
            continue;
        const char *label = rf_distinct_label(arena, plan->catalog, plan->state, each->key);
        rf_buf_format(
            &out, "%s: %s; ", rf_one_line(arena, label, LONGEST_NAME),
            step_difference(arena, planned, actual, fields_text(arena, report, each->key)));
    }
    if (count > MOST_RESOURCES)
        rf_buf_format(&out, "and %zu more; ", count - MOST_RESOURCES);
    return rf_buf_text(&out);
}

const char *rf_plan_difference(rf_arena *arena, rf_plan *plan, const rf_value *reviewed) {
    const rf_value *steps = rf_plan_steps(plan), *report = rf_plan_report(plan);
    const char *unfinished = rf_plan_unfinished(plan, report);
    if (unfinished)
        return rf_format(arena, "the plan can't be carried out now: %s", unfinished);
    const char *text = differences(arena, plan, report, rf_at(reviewed, "spec.steps"), steps);
    const rf_value *listed = rf_at(reviewed, "spec.prune"), *pruned = rf_plan_pruned(plan);
    if (!*text && rf_count(listed) != rf_count(pruned))
        text = "it prunes a resource that doesn't exist; ";
    return *text ? rf_format(arena, "the plan is stale: %splan again", text) : NULL;
}
