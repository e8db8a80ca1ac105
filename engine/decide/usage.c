// Usages: the life of a Usage itself, and the rules by which it holds another resource's deletion.
#include "engine/decide/rules.h"

#include "engine/harm/approval.h"
#include "engine/harm/in_use.h"
#include "engine/harm/users.h"
#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/spec/team.h"
#include "engine/state/composite.h"

enum { MOST_REPEATS = 5 }; // of the request with which a Usage deletes itself

// The used resource.

static void await_usage(rf_decider *d, const rf_usage_link *link) {
    RF_EACH(key, rf_in_use_awaits(d->arena, link))
        rf_await(d, rf_str(key->value));
}

// `object` is NULL for a kind without one.
static bool usages_apply_to(const rf_decider *d, const rf_object_state *object) {
    if (object && (object->deleted || object->origin == RF_AS_DUPLICATE))
        return false;
    // A replaced object that is orphaned or handed over isn't lost.
    return d->resource->deleting || (object && d->spec.may_delete && rf_blank(object->heir) &&
                                     object->origin != RF_BY_WATCHING);
}

RF_RULE rf_hold_if_usage_stays(rf_decider *d, const rf_object_state *object) {
    rf_in_use use =
        usages_apply_to(d, object) ? rf_in_use_of(d->arena, d->view, d->resource) : (rf_in_use){0};
    if (!use.stays)
        return RF_GO_ON;
    await_usage(d, use.link);
    return rf_hold_on(d, use.link->usage->key, RF_PHASE_STUCK, RF_CAUSE_USED, "%s %s",
                      d->resource->deleting ? "it" : "its old object",
                      rf_in_use_words(d->arena, d->view, use.link));
}

// Whether the resource is a Usage that protects `usage`, directly or through other Usages.
static bool protects(const rf_decider *d, const rf_resource *usage) {
    const rf_resource *next = d->resource;
    for (int depth = 0; next && rf_is_usage(next->key) && depth < RF_DEEPEST_CHAIN; depth++) {
        next = rf_read_usage(d->arena, d->view, next).used;
        if (next == usage)
            return true;
    }
    return false;
}

RF_RULE rf_wait_for_usages(rf_decider *d, const rf_object_state *object) {
    const rf_usage_link *link =
        usages_apply_to(d, object) ? rf_usages_with(d->arena, d->view, d->resource, RF_USED) : NULL;
    // Usages that protect each other, and are all being deleted, would wait for ever.
    while (link && rf_is_leaving(link->usage) && protects(d, link->usage))
        link = link->next;
    if (!link)
        return RF_GO_ON;
    await_usage(d, link);
    return rf_hold_while_users_leave(d);
}

// A Usage that is wanted.

// Records what the ends resolve to, if that has changed.
static RF_RULE record_ends(rf_decider *d, const rf_usage_link *link) {
    const rf_object_state *had = rf_current(d->resource);
    rf_value *keys = rf_object(d->arena), *written = rf_object(d->arena);
    rf_set_str(d->arena, keys, RF_USED, link->used ? link->used->key : NULL);
    rf_set_str(d->arena, keys, RF_USER, link->user ? link->user->key : NULL);
    rf_set(d->arena, written, RF_USED,
           link->keeps_former ? rf_get(rf_json_read(d->arena, had->inputs), RF_USED)
                              : rf_at(d->spec.manifest, "spec." RF_USED));
    rf_set(d->arena, written, RF_USER, rf_at(d->spec.manifest, "spec." RF_USER));
    rf_adopted_event record = {.identity = rf_usage_identity(),
                               .origin = RF_BY_WATCHING,
                               .observation = {RF_READY, .fields = rf_json(d->arena, keys)},
                               .inputs = rf_json(d->arena, written)};
    if (had && rf_eq(had->observation.fields, record.observation.fields) &&
        rf_eq(had->inputs, record.inputs))
        return RF_GO_ON;
    return rf_append(d, (rf_event){.type = RF_ADOPTED, .adopted = record});
}

static RF_RULE hold_if_unresolved(rf_decider *d, const rf_usage_link *link, const char *name) {
    rf_usage_end end = rf_usage_end_of(d->arena, d->view->catalog, &d->spec, name);
    bool is_used = rf_eq(name, RF_USED);
    const char *effect = is_used ? "it protects nothing" : "it orders no deletion";
    if (is_used && link->keeps_former)
        effect = rf_format(d->arena, "it still protects %s", rf_label(d, link->used->key));
    else if (!end.written || (is_used ? link->used : link->user))
        return RF_GO_ON;
    if (end.fault)
        return rf_hold_for(d, RF_CAUSE_NOT_ALLOWED, "%s: spec.%s: %s", effect, name, end.fault);
    if (link->used && rf_eq(end.key, link->used->key))
        return rf_hold_for(d, RF_CAUSE_NOT_ALLOWED,
                           "spec.of and spec.by name the same resource; correct one");
    if (end.key)
        return rf_hold_on(d, end.key, RF_PHASE_WAITING, RF_CAUSE_SOURCE_MISSING,
                          "%s, as %s doesn't exist; apply that, or correct spec.%s", effect,
                          rf_label(d, end.key), name);
    return rf_hold_on(d, end.query.scope, RF_PHASE_WAITING, RF_CAUSE_NO_MATCH,
                      "%s, as no %s matches its selector; apply one, or correct spec.%s", effect,
                      rf_get_str(end.written, "kind"), name);
}

// In Crossplane the user owns the Usage, so the Usage is deleted with it.
static rf_ruling delete_itself(rf_decider *d) {
    const rf_resource *usage = d->resource;
    const char *user =
        rf_get_str(rf_json_read(d->arena, rf_current(usage)->observation.fields), RF_USER);
    if (d->local->repeats.count >= MOST_REPEATS)
        return rf_hold_for(d, RF_CAUSE_NOT_CONVERGING, "its user %s has gone; delete this Usage",
                           rf_label(d, user));
    // Admission skips the request if the `parent` or the `composition` has been applied meanwhile.
    rf_child_request own = {
        usage->key,
        {.op = RF_OP_DELETE,
         .manifest = rf_json(d->arena, rf_naming_part(d->arena, d->spec.manifest)),
         .actor = rf_label(d, usage->key),
         .parent = usage->key,
         .composition = user,
         .records = 1}};
    d->step.requests =
        (rf_child_requests){rf_memdup(d->arena, &own, sizeof own), 1, rf_hash(usage->key)};
    return rf_take_step(d, RF_STEP_SUBMIT, RF_PHASE_BUSY);
}

static rf_ruling maintain_usage(rf_decider *d, const rf_usage_link *link) {
    if (link->user_has_gone && !link->is_composed && !d->spec.protect)
        return delete_itself(d);
    RF_TRY(record_ends(d, link));
    RF_TRY(hold_if_unresolved(d, link, RF_USED));
    RF_TRY(hold_if_unresolved(d, link, RF_USER));
    const rf_object_state *record = rf_current(d->resource);
    if (d->resource->settled && !d->resource->hold)
        return RF_STOP;
    rf_settled_event settled = {
        .object = record->serial, .identity = rf_usage_identity(), .inputs = record->inputs};
    return rf_append(d, (rf_event){.type = RF_SETTLED, .settled = settled});
}

// A Usage that is being deleted.

// A prune, or an edit of a Composition, must not lift a protection that is still needed.
static RF_RULE hold_unasked_removal(rf_decider *d, const rf_usage_link *link) {
    bool is_needed = link->used && (link->user ? !rf_user_will_go(d->arena, d->view, link, NULL)
                                               : !link->user_has_gone);
    if (!d->resource->side_effect || !is_needed ||
        rf_is_approved(d->view, d->resource, &d->spec, RF_CAUSE_HARMFUL_DELETION))
        return RF_GO_ON;
    return rf_hold_for(d, RF_CAUSE_HARMFUL_DELETION,
                       "%s, and without it nothing keeps %s from being deleted; put it back, or "
                       "run `%s`",
                       link->is_composed          ? "its Composition no longer has it"
                       : d->resource->rolled_back ? "a rollback removes it"
                       : rf_team_needs_review(d->view->state, d->resource->team)
                           ? "its team deletes it"
                           : "it was pruned or deleted by label",
                       rf_label(d, link->used->key), rf_approve_command(d));
}

static rf_ruling remove_usage(rf_decider *d, const rf_usage_link *link) {
    const rf_object_state *record = rf_current(d->resource);
    bool outlasts = rf_usage_outlasts_user(d->arena, d->view, link);
    await_usage(d, link);
    RF_TRY(rf_hold_if_usage_stays(d, NULL));
    RF_TRY(hold_unasked_removal(d, link));
    if (outlasts && link->is_composed && !rf_user_will_go(d->arena, d->view, link, NULL))
        return rf_hold_on(d, link->user->key, RF_PHASE_STUCK, RF_CAUSE_USED,
                          "it stays until its user %s has gone; delete that, or call this "
                          "deletion off",
                          rf_label(d, link->user->key));
    // The protection lasts for as long as the composite's deletion may yet be called off.
    const rf_resource *above = rf_awaited_above(d->arena, d->view, d->resource);
    if (above) {
        rf_await(d, above->key);
        return rf_hold_on(d, above->key, RF_PHASE_WAITING, RF_CAUSE_PARENT_FIRST,
                          RF_WAITS_FOR_FAMILY, rf_label(d, above->key));
    }
    if (outlasts)
        return rf_hold_on(d, link->user->key, RF_PHASE_WAITING, RF_CAUSE_USERS_LEAVING,
                          "waiting for its user %s to go", rf_label(d, link->user->key));
    RF_TRY(rf_wait_for_usages(d, NULL));
    RF_TRY(rf_wait_for_barrier(d));
    return record ? rf_drop(d, record, "its protection has ended")
                  : rf_append(d, (rf_event){.type = RF_DELETED});
}

rf_ruling rf_decide_usage(rf_decider *d) {
    const rf_resource *usage = d->resource;
    if (!rf_exists(usage))
        return RF_STOP;
    if (usage->deleting && !rf_is_leaving(usage))
        return rf_append(d, (rf_event){.type = RF_REINSTATED});
    rf_usage_link link = rf_read_usage(d->arena, d->view, usage);
    return usage->deleting ? remove_usage(d, &link) : maintain_usage(d, &link);
}
