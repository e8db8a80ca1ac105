// Holds a create, an update or a deletion that would do harm that no person asked for, until a
// person approves it. engine/harm says what a step harms; this file says whether it was asked for.
// A guard is a setting that keeps something out or safe, such as a Deny policy.
#include "engine/decide/rules.h"

#include "engine/harm/approval.h"
#include "engine/harm/reviewed.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/spec/team.h"
#include "engine/state/copies.h"
#include "refold/meaning.h"

#include <string.h>

// Where a change comes from.

static bool is_under(const rf_decider *d, const char *path, const char *name) {
    const rf_field *field = rf_top_field(d->kind, path);
    return field && rf_eq(field->name, name);
}

static bool still_refers_to(const rf_decider *d, const char *source) {
    for (size_t i = 0; i < d->wanted.uses.count; i++)
        if (rf_eq(d->wanted.uses.items[i].resource, source))
            return true;
    return false;
}

bool rf_follows_source(const rf_decider *d, const rf_object_state *object, const char *name) {
    for (size_t i = 0; i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_resource *source = rf_resource_find(d->view->state, use->resource);
        if (use->bond == RF_FLOWS || use->object == RF_NONE || !source || source->deleting ||
            !is_under(d, use->field, name))
            continue;
        const rf_object_state *used = rf_object_find(source, use->object);
        bool was_replaced = !used || used->standing == RF_RETIRING;
        if (was_replaced ? still_refers_to(d, source->key) : used->standing == RF_CONDEMNED)
            return true;
    }
    return false;
}

static bool is_set_by_fields_from(const rf_decider *d, const char *name) {
    RF_EACH(flow, d->spec.flows)
        if (is_under(d, rf_get_str(flow->value, "toField"), name))
            return true;
    return false;
}

// Whether an Object's references patch the spec of its manifest, which is where the guards are.
static bool is_patched(const rf_decider *d) {
    rf_object_links links = rf_object_references(d->arena, d->kind, d->spec.manifest);
    RF_EACH_LINK(link, links)
        if (rf_starts(link->to, "spec"))
            return true;
    return false;
}

// Whether the field has an optional reference whose target is missing, or a selector with no match.
static bool refers_to_nothing(const rf_decider *d, const char *name) {
    for (const rf_site *site = rf_sites(d->arena, d->view->catalog, &d->spec, d->spec.for_provider);
         site; site = site->next)
        if ((rf_count(site->refs) || site->selector) && is_under(d, site->path, name) &&
            rf_is_zero(rf_at(d->wanted.inputs, site->path)))
            return true;
    return false;
}

// Whether the resource's last request, patches aside, came before the import. If so, the manifest
// may be out of date: someone may have edited or deleted it in the original log after the export.
static bool was_applied_before_import(const rf_decider *d) {
    return d->resource->only_patched ||
           d->resource->requested < d->view->state->partitions[d->resource->partition].moved;
}

static bool needs_review(const rf_decider *d) {
    return rf_team_needs_review(d->view->state, d->resource->team);
}

static const char *side_effect_source(const rf_decider *d) {
    if (d->resource->rolled_back)
        return "the rollback";
    if (!rf_parent_of(d->arena, d->view, d->resource))
        return needs_review(d) ? rf_format(d->arena, "team %s", d->resource->team) : "an edit";
    return needs_review(d) ? "its claim or its Composition" : "its Composition";
}

// Whether the resource's own rollback has yet to settle, or one is the last edit of a claim or a
// composite above it. Those settle before their children have read their objects.
static bool is_rolling_back(const rf_decider *d) {
    const rf_resource *each = d->resource;
    for (int depth = 0; each && depth <= RF_MOST_ANCESTORS; depth++) {
        if (each->rolled_back && (depth || each->side_effect))
            return true;
        each = rf_parent_of(d->arena, d->view, each);
    }
    return false;
}

// What gave the field its new value, in words, if no person wrote that value. Else NULL.
static const char *unasked_source(const rf_decider *d, const rf_object_state *object,
                                  const rf_field *field) {
    const rf_value *recorded = rf_get(rf_recorded_inputs(d->arena, object), field->name);
    const rf_value *wanted = rf_get(d->wanted.inputs, field->name);
    bool repairs_drift = rf_means_same(d->arena, field, wanted, recorded) && !wanted == !recorded;
    // A value is on record even if the policies kept it from being written, so the edit that allows
    // Update again looks like a repair.
    if (repairs_drift && d->resource->side_effect && needs_review(d))
        return side_effect_source(d);
    // So does a rollback that lifts a pause, under which a person may have changed the object.
    if (repairs_drift && is_rolling_back(d))
        return "the rollback";
    if (repairs_drift && was_applied_before_import(d))
        return "a manifest that was last applied before the import";
    if (repairs_drift || rf_follows_source(d, object, field->name))
        return NULL;
    if (is_set_by_fields_from(d, field->name))
        return "fieldsFrom";
    if (is_patched(d))
        return "patchesFrom";
    if (rf_has_str(d->wanted.reselected, field->name) || refers_to_nothing(d, field->name))
        return "its reference";
    return d->resource->side_effect ? side_effect_source(d) : NULL;
}

// Updates and replacements.

// rf_is_approved knows only the sources on record, and the approved edit may have added one.
bool rf_approval_is_overtaken(const rf_decider *d) {
    for (size_t i = 0; d->resource->may_replace && i < d->wanted.uses.count; i++) {
        const rf_resource *source =
            rf_resource_find(d->view->state, d->wanted.uses.items[i].resource);
        if (source && source->source > d->resource->approved)
            return needs_review(d);
    }
    return false;
}

static bool is_update_approved(const rf_decider *d, rf_harm_type harm) {
    if (rf_approval_is_overtaken(d))
        return false;
    // An object that may be replaced without approval may also be restarted without it.
    return (harm == RF_INTERRUPTS && d->spec.always_replace &&
            rf_annotations_approve(d->view, d->resource)) ||
           rf_is_approved(d->view, d->resource, &d->spec, RF_CAUSE_HARMFUL_UPDATE);
}

// One approval allows all the pending changes, so the hold names every harmful one.
RF_RULE rf_hold_harmful_update(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    if (!object->settled && object->origin == RF_BY_CREATION)
        return RF_GO_ON;
    rf_buf harms = {.arena = d->arena};
    RF_EACH(change, diff->pending) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, change->key);
        rf_harm harm = rf_harm_of_update(d->arena, d->view, object, field, change->value);
        const char *source = harm.type ? unasked_source(d, object, field) : NULL;
        if (!source || is_update_approved(d, harm.type))
            continue;
        rf_value *alone = rf_object(d->arena);
        rf_set(d->arena, alone, change->key, change->value);
        const char *what = harms.size ? change->key : rf_describe_changes(d->arena, d->kind, alone);
        rf_buf_format(&harms, "%s changes %s, which %s; ", source, what, harm.words);
    }
    if (!harms.size)
        return RF_GO_ON;
    return rf_hold_for(d, RF_CAUSE_HARMFUL_UPDATE, "%scorrect that, or run `%s`", harms.data,
                       rf_approve_command(d));
}

static const rf_field *guard_left_empty(const rf_decider *d) {
    return rf_guard_left_empty(d->arena, &d->spec, d->wanted.inputs, rf_current(d->resource));
}

static bool follows_any_source(const rf_decider *d, const rf_value *forced) {
    RF_EACH(change, forced)
        if (rf_follows_source(d, rf_current(d->resource), change->key))
            return true;
    return false;
}

const char *rf_guard_lowered_in_successor(const rf_decider *d, const rf_diff *diff) {
    // If a source's replacement forces this replacement, no pending change counts. Otherwise a
    // policy that changes only to name the source's new object would look weakened.
    RF_EACH(change, follows_any_source(d, diff->forced) ? NULL : diff->pending) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, change->key);
        rf_harm harm = rf_harm_of_change(d->arena, field, rf_get(change->value, "from"),
                                         rf_get(change->value, "to"));
        if (harm.type == RF_EXPOSES && unasked_source(d, rf_current(d->resource), field))
            return field->guards;
    }
    const rf_field *empty = guard_left_empty(d);
    return empty ? empty->guards : NULL;
}

// Creates.

// Holds a create for which fieldsFrom leaves a guard empty. The state keeps only the latest
// approval, so one create can't ask for two. The holds for a replacement and for a vanished object
// therefore mention the empty guard themselves, and approving them covers it too.
RF_RULE rf_hold_if_guard_empty(rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_object_state *old = rf_current(resource);
    bool replaces = old ? old->observation.presence != RF_ABSENT : resource->has_owned;
    const rf_field *field = replaces ? NULL : guard_left_empty(d);
    if (!field || resource->approved_for == RF_CAUSE_VANISHED || is_update_approved(d, RF_EXPOSES))
        return RF_GO_ON;
    return rf_standing_hold_for(
        d, RF_CAUSE_HARMFUL_UPDATE,
        "fieldsFrom gives nothing for %s, so it would be made without %s; correct that, or "
        "run `%s`",
        field->name, field->guards, rf_approve_command(d));
}

// A parent that was created for the same request has no data to lose yet.
static bool has_new_parent(const rf_decider *d) {
    for (size_t i = 0; i < d->wanted.uses.count; i++) {
        const rf_use *use = &d->wanted.uses.items[i];
        const rf_object_state *parent =
            rf_object_find(rf_resource_find(d->view->state, use->resource), use->object);
        if (parent && rf_eq(use->field, d->kind->stakes.part_of))
            return parent->origin == RF_BY_CREATION &&
                   parent->created >= d->resource->requested_time;
    }
    return false;
}

// Holds a setting that a Composition adds to an existing object, such as a lifecycle rule that
// would expire a bucket's contents.
RF_RULE rf_hold_if_parent_loses_data(rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (!d->kind->stakes.part_of)
        return RF_GO_ON;
    // A team that needs review could also move a setting to another parent, or apply it anew.
    bool is_unasked = resource->has_owned ? resource->side_effect && needs_review(d) &&
                                                resource->approved_for != RF_CAUSE_REPLACEMENT
                                          : resource->side_effect || needs_review(d);
    if (!is_unasked || has_new_parent(d))
        return RF_GO_ON;
    RF_EACH(input, d->wanted.inputs) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, input->key);
        rf_harm harm =
            field ? rf_harm_of_change(d->arena, field, NULL, input->value) : (rf_harm){0};
        if (harm.type == RF_LOSES_DATA && !is_update_approved(d, harm.type))
            return rf_standing_hold_for(d, RF_CAUSE_HARMFUL_UPDATE,
                                        "%s adds it to an existing %s, which then %s; "
                                        "correct that, or run `%s`",
                                        side_effect_source(d), d->kind->stakes.part_of, harm.words,
                                        rf_approve_command(d));
    }
    return RF_GO_ON;
}

static rf_ruling hold_for_lost_data(rf_decider *d, const rf_object_state *vanished,
                                    const rf_stakes *stakes) {
    const char *rescue =
        stakes->rescue
            ? rf_format(d->arena, "if it is only scheduled for deletion, `%s` rescues it",
                        rf_rescue_command(d->arena, d->kind, &vanished->identity))
            : "restore it from a backup";
    const rf_field *lacked = guard_left_empty(d);
    return rf_standing_hold_for(
        d, RF_CAUSE_VANISHED,
        "%s has gone from the cloud, and with it %s; %s, or make a new one%s with `%s`",
        vanished->identity.id, stakes->holds, rescue,
        lacked ? rf_format(d->arena, ", without %s,", lacked->guards) : "", rf_approve_command(d));
}

// An object that has gone from the cloud is normally made again. It isn't if an empty successor
// would hide the loss of its data, or if its manifest may be out of date.
RF_RULE rf_hold_if_vanished(rf_decider *d) {
    const rf_object_state *vanished = rf_absent_object(d);
    bool was_in_use = vanished && vanished->seen && vanished->origin != RF_BY_WATCHING &&
                      (vanished->settled || vanished->origin != RF_BY_CREATION);
    if (!was_in_use)
        return RF_GO_ON;
    rf_stakes stakes = rf_stakes_of(d->arena, d->kind, vanished);
    if (stakes.holds && !stakes.restorable) {
        RF_TRY(rf_wait_before_forgetting(d));
        bool approved = rf_is_approved(d->view, d->resource, &d->spec, RF_CAUSE_VANISHED);
        return approved ? RF_GO_ON : hold_for_lost_data(d, vanished, &stakes);
    }
    if (!was_applied_before_import(d))
        return RF_GO_ON;
    return rf_standing_hold_for(
        d, RF_CAUSE_VANISHED,
        "%s has gone from the cloud, and may have been deleted on purpose after the export "
        "that this log came from; delete the resource, or apply it again",
        vanished->identity.id);
}

// Reviewed plans.

// The plan that limits the resource's next step, or NULL. After the resource's first write, the
// cloud's own answers shape the rest, so the plan limits only what it has approved.
static const rf_resource *limiting_plan(const rf_decider *d, const rf_value **step) {
    const rf_resource *plan = rf_plan_of(d->arena, d->view->state, d->resource, step);
    if (!plan || !(rf_step_writes(*step) || d->resource->may_replace))
        return NULL;
    const rf_object_state *object = rf_current(d->resource);
    bool has_begun = object && object->written >= plan->created && !d->resource->may_replace;
    return has_begun || rf_has_left_plan(d->arena, d->view, plan, d->resource) ? NULL : plan;
}

static rf_ruling hold_unreviewed(rf_decider *d, const rf_resource *plan, const char *what) {
    return rf_standing_hold_for(d, RF_CAUSE_UNREVIEWED,
                                "%s, which %s didn't foresee; plan again, or run `%s`", what,
                                rf_label(d, plan->key), rf_approve_command(d));
}

RF_RULE rf_hold_unreviewed_create(rf_decider *d) {
    const rf_value *step = NULL;
    const rf_resource *plan = limiting_plan(d, &step);
    if (!plan || rf_step_does(step, "create") || rf_step_does(step, "replace"))
        return RF_GO_ON;
    return hold_unreviewed(d, plan, "its object would have to be created");
}

RF_RULE rf_hold_unreviewed_adoption(rf_decider *d, const char *id) {
    const rf_value *step = NULL;
    const rf_resource *plan = limiting_plan(d, &step);
    if (!plan || rf_eq(rf_get_str(step, RF_STEP_ADOPTS), rf_review_hash(d->arena, id)) ||
        rf_eq(rf_get_str(step, RF_STEP_ADOPTS), RF_ANY_VALUE))
        return RF_GO_ON;
    return hold_unreviewed(d, plan, rf_format(d->arena, "it would adopt %s", id));
}

RF_RULE rf_hold_unreviewed_change(rf_decider *d, const rf_object_state *object,
                                  const rf_diff *diff) {
    const rf_value *step = NULL;
    const rf_resource *plan = limiting_plan(d, &step);
    if (!plan)
        return RF_GO_ON;
    bool replaces = rf_count(diff->forced) > 0;
    rf_value *changes = rf_edit(d->arena, replaces ? diff->forced : diff->pending);
    const rf_field *resume = rf_resume_field(d->kind);
    if (resume && object->written >= plan->created) // a reviewed update has stopped the object
        rf_set(d->arena, changes, resume->name, NULL);
    const rf_value *unreviewed = rf_unreviewed_changes(d->arena, step, changes);
    if (!rf_count(unreviewed))
        return RF_GO_ON;
    RF_TRY(rf_confirm_observation(d, object));
    return hold_unreviewed(d, plan,
                           rf_format(d->arena, "it would %s %s",
                                     replaces ? "be replaced to change" : "change",
                                     rf_describe_changes(d->arena, d->kind, unreviewed)));
}

// Deletions.

// Holds a harmful deletion that comes from a prune, a rollback, or an edit to a Composition.
RF_RULE rf_hold_harmful_deletion(rf_decider *d) {
    rf_harm harm = rf_unapproved_deletion(d->arena, d->view, d->resource, &d->spec);
    if (!harm.type)
        return RF_GO_ON;
    const rf_resource *first = rf_first_deleted(d->arena, d->view, d->resource);
    bool composed = rf_parent_of(d->arena, d->view, first) != NULL, own = first == d->resource;
    const char *name = own ? "it" : rf_label(d, first->key);
    if (first->rolled_back)
        return rf_hold_for(d, RF_CAUSE_HARMFUL_DELETION,
                           "a rollback removes %s, and deleting it %s; apply %s again to keep it, "
                           "or run `%s`",
                           name, harm.words, own ? "it" : "that", rf_approve_command(d));
    if (!composed && rf_team_needs_review(d->view->state, first->team))
        return rf_hold_for(d, RF_CAUSE_HARMFUL_DELETION,
                           "team %s deletes %s, and deleting it %s; apply %s again to keep it, or "
                           "run `%s`",
                           first->team, name, harm.words, own ? "it" : "that",
                           rf_approve_command(d));
    const rf_cluster_copy *copy = rf_driving_copy(first);
    if (copy && copy->from.asks == RF_ASKS_DELETE && !first->bridged->overridden)
        return rf_hold_for(d, RF_CAUSE_HARMFUL_DELETION,
                           "%s goes with its namespace, and deleting it %s; give %s an Orphan "
                           "policy to keep the cloud's object, or run `%s`",
                           name, harm.words, own ? "it" : "that", rf_approve_command(d));
    return rf_hold_for(d, RF_CAUSE_HARMFUL_DELETION,
                       "%s, and deleting it %s; %s %s %s to keep it, or run `%s`",
                       rf_format(d->arena,
                                 composed ? "its Composition no longer has %s"
                                          : "%s was pruned or deleted by label",
                                 name),
                       harm.words, composed ? "put" : "apply", own ? "it" : "that",
                       composed ? "back" : "again", rf_approve_command(d));
}
