// Sums a plan up as the steps of a Plan, in the form that engine/harm/reviewed.h describes. Nothing
// in a step may depend on resources that the plan doesn't touch, or on who ran the plan.
#include "engine/plan/planner.h"
#include "engine/resolve/family.h"
#include "engine/spec/kept.h"

#include "engine/diff/adoption.h"
#include "engine/patch/transform.h"
#include "engine/spec/lineage.h"
#include "refold/cluster_object.h"

#include <inttypes.h>
#include <string.h>

// Placeholders are numbered in the order in which the plan happened to need them.
static const char *unnumbered(rf_arena *arena, const char *text) {
    rf_buf out = {.arena = arena};
    for (const char *at; (at = strstr(text, RF_UNKNOWN_VALUE));) {
        at += strlen(RF_UNKNOWN_VALUE);
        rf_buf_add(&out, text, (size_t)(at - text));
        text = at + strspn(at, "0123456789");
    }
    rf_buf_str(&out, text);
    return rf_buf_text(&out);
}

static void note_sets(rf_plan *plan, rf_plan_subject *subject, const char *changes) {
    rf_arena *arena = &plan->arena;
    subject->sets = subject->sets ? subject->sets : rf_object(arena);
    RF_EACH(change, rf_json_read(arena, changes)) {
        const char *json = rf_change_json(arena, change->value);
        const char *hash = rf_review_hash(arena, json);
        const char *earlier = rf_get_str(subject->sets, change->key);
        bool varies = strstr(json, RF_UNKNOWN_VALUE) || (earlier && !rf_eq(earlier, hash));
        rf_set_str(arena, subject->sets, change->key, varies ? RF_ANY_VALUE : hash);
    }
}

void rf_plan_note_step(rf_plan *plan, rf_plan_subject *subject, const rf_event *event) {
    rf_arena *arena = &plan->arena;
    const rf_kind *kind = rf_kind_of_key(plan->catalog, subject->resource->key);
    if (!rf_blank(rf_event_changes(event)))
        note_sets(plan, subject, rf_event_changes(event));
    if (event->type == RF_ADOPTED && rf_is_adoption(event->adopted.origin) &&
        event->adopted.identity.id)
        subject->adopts = strstr(event->adopted.identity.id, RF_UNKNOWN_VALUE)
                              ? RF_ANY_VALUE
                              : rf_review_hash(arena, event->adopted.identity.id);
    // Without a cluster, a plan doesn't know which one the workers write to.
    if (event->type == RF_INTENDED && !rf_is_cluster_kind(kind) && !kind->in_cluster)
        subject->account = rf_strdup(arena, event->intended.identity.account);
}

static void add_word(rf_buf *words, const char *word) {
    rf_buf_format(words, "%s%s", words->size ? " " : "", word);
}

typedef struct {
    rf_buf actions, shown;
} summary;

static void add_change(rf_arena *arena, summary *sum, const rf_plan_change *change) {
    add_word(&sum->actions, change->action);
    rf_buf_format(&sum->shown, "%d%d %s %s", change->deletes_first, change->keeps_old,
                  rf_json(arena, change->before), rf_json(arena, change->after));
    RF_EACH(harm, change->harms)
        add_word(&sum->shown, rf_get_str(harm->value, "type"));
}

static const char *sets_text(rf_arena *arena, const rf_value *sets) {
    rf_buf words = {.arena = arena};
    RF_EACH(each, sets)
        add_word(&words, rf_format(arena, "%s=%s", each->key, rf_str(each->value)));
    return words.size ? rf_buf_text(&words) : NULL;
}

static const rf_value *step_of(rf_plan *plan, const rf_plan_subject *subject, summary *sum) {
    rf_arena *arena = &plan->arena;
    rf_value *step = rf_object(arena);
    add_word(&sum->shown, rf_json(arena, rf_plan_settings(plan, subject)));
    add_word(&sum->shown, subject->account ? subject->account : "");
    add_word(&sum->shown, subject->edit ? subject->edit : "");
    rf_set_str(arena, step, RF_STEP_ACTIONS,
               sum->actions.size ? rf_buf_text(&sum->actions)
               : subject->edited ? "record"
                                 : "nothing");
    rf_set_str(arena, step, RF_STEP_SUM,
               rf_review_hash(arena, unnumbered(arena, rf_buf_text(&sum->shown))));
    if (subject->object != RF_NONE)
        rf_set_str(arena, step, RF_STEP_OBJECT, rf_format(arena, "%" PRId64, subject->object));
    rf_set_str(arena, step, RF_STEP_SETS, sets_text(arena, subject->sets));
    rf_set_str(arena, step, RF_STEP_ADOPTS, subject->adopts);
    rf_set_str(arena, step, RF_STEP_APPROVES, subject->approved);
    rf_set_str(arena, step, RF_STEP_BEFORE_PRUNE, subject->before_prune);
    rf_set_str(arena, step, RF_STEP_UNFINISHED, subject->phase == RF_PHASE_DONE ? NULL : "true");
    return step;
}

static summary *summary_of(rf_arena *arena, rf_map *summaries, const char *key) {
    summary *sum = rf_map_get(summaries, key);
    if (!sum) {
        sum = RF_NEW(arena, summary, 1);
        *sum = (summary){{.arena = arena}, {.arena = arena}};
        rf_map_put(summaries, key, sum);
    }
    return sum;
}

// A composite is in the plan if its child is, because only the composite shows that the child has
// yet to be asked for.
static void add_with_ancestors(rf_plan *plan, rf_map *summaries, const rf_plan_subject *subject) {
    for (int depth = 0; subject && depth <= RF_MOST_ANCESTORS; depth++) {
        summary_of(&plan->arena, summaries, subject->resource->key);
        subject = subject->parent ? rf_map_get(&plan->subjects, subject->parent) : NULL;
    }
}

const rf_value *rf_plan_steps(rf_plan *plan) {
    rf_arena *arena = &plan->arena;
    rf_map summaries = {0};
    for (const rf_plan_change *change = plan->changes; change; change = change->next)
        add_change(arena, summary_of(arena, &summaries, change->resource->key), change);
    for (const rf_plan_subject *subject = plan->first; subject; subject = subject->next)
        if (subject->edited || subject->change || subject->approved ||
            rf_map_get(&summaries, subject->resource->key))
            add_with_ancestors(plan, &summaries, subject);
    rf_value *steps = rf_object(arena);
    for (const rf_plan_subject *subject = plan->first; subject; subject = subject->next) {
        summary *sum = rf_map_get(&summaries, subject->resource->key);
        if (sum)
            rf_add_unsorted(arena, steps, subject->resource->key, step_of(plan, subject, sum));
    }
    rf_sort_keys(steps);
    rf_map_free(&summaries);
    return steps;
}

const rf_value *rf_plan_pruned(rf_plan *plan) {
    rf_value *keys = rf_list(&plan->arena);
    RF_EACH(each, plan->pruned)
        rf_push(&plan->arena, keys, rf_string(&plan->arena, each->key));
    return keys;
}

// A pause that the manifests ask for is their end. After one that `refold pause` set, `resume`
// would take steps that the plan doesn't show.
static bool is_paused_by_command(rf_plan *plan, const rf_plan_subject *subject) {
    const rf_value *manifest = rf_json_read(&plan->arena, rf_newest_manifest(subject->resource));
    return rf_is_kept(manifest, RF_PAUSE_ANNOTATION);
}

const char *rf_plan_unfinished(rf_plan *plan, const rf_value *report) {
    RF_EACH(problem, rf_get(report, "problems")) {
        const char *reason = rf_get_str(problem->value, "reason");
        const rf_plan_subject *subject =
            rf_map_get(&plan->subjects, rf_get_str(problem->value, "key"));
        if (rf_eq(reason, "Failed") || rf_eq(reason, "Rejected") ||
            (subject && (subject->edited || subject->resource->may_adopt) &&
             (!rf_eq(reason, "ReconcilePaused") || is_paused_by_command(plan, subject))))
            return rf_format(&plan->arena, "%s: %s", rf_get_str(problem->value, "resource"),
                             rf_get_str(problem->value, "message"));
    }
    return plan->prune_obstacle;
}
