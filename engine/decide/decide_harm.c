// Holds the steps that would do harm as a side effect, and those that can't be seen through.
#include "engine/decide/decider.h"

#include "engine/spec/policy.h"
#include "refold/meaning.h"

#include <inttypes.h>
#include <string.h>

// Each user is read once more when its own turn comes.
enum { MOST_USERS_READ = 200 };

bool rf_is_clear(rf_decider *d, rf_obstacle obstacle, const char *change) {
    if (!obstacle.resource)
        return true;
    if (obstacle.also_await)
        rf_await(d, obstacle.also_await);
    if (obstacle.resource == d->resource)
        return rf_hold_for(d, RF_PHASE_STUCK, obstacle.why, "%s, but it %s", change,
                           obstacle.words);
    rf_await(d, obstacle.resource->key);
    return rf_hold_on(d, obstacle.resource->key, RF_PHASE_STUCK, obstacle.why,
                      "%s, and that reaches %s, which %s", change,
                      rf_label(d, obstacle.resource->key), obstacle.words);
}

static bool was_denied(const rf_decider *d, const char *name) {
    const rf_read_result *sight = rf_read_named(d, name);
    return sight && sight->result.fault == RF_FAULT_DENIED;
}

// Of an object of the resource that `of` decides for, which may be a user of the one in hand.
static bool would_be_let_go(rf_decider *d, const rf_decider *of, const rf_object_state *object) {
    rf_task task = rf_read_task(of, object);
    task.type = RF_TASK_USERS;
    task.kind = of->kind;
    const char *name =
        rf_format(d->arena, "users %" PRId64 " %s", object->serial, of->resource->key);
    // A deletion that a person asked for needs no right to list what it could run into.
    if (d->resource->deleting && !d->resource->side_effect && was_denied(d, name))
        return true;
    const rf_result *result = rf_look(d, name, &task);
    const char *user = result ? rf_foreign_user(d->arena, d->view, of->resource, of->heir,
                                                rf_json_read(d->arena, result->result))
                              : NULL;
    if (!user)
        return result != NULL;
    const char *force = of->kind->stakes.forced_by;
    const char *subject = of == d ? NULL : of->resource->key;
    rf_hold_on(d, subject, RF_PHASE_STUCK, RF_CAUSE_BLOCKED,
               "%sthe cloud would refuse to delete %s because of %s, so nothing was changed; "
               "remove that%s%s and %s again, or %s",
               d->resource->deleting ? "" : "the edit replaces the object, but ",
               subject ? rf_label(d, subject) : object->identity.id, user, force ? ", or set " : "",
               force ? force : "", d->resource->deleting ? "delete" : "apply",
               d->resource->deleting ? "apply the manifests to call the deletion off"
                                     : "undo the edit");
    rf_mark_hold(d);
    return false;
}

bool rf_has_no_foreign_user(rf_decider *d, const rf_object_state *object) {
    if (object->deleted)
        return true;
    if (d->kind->stakes.has_users && d->spec.may_delete && !would_be_let_go(d, d, object))
        return false;
    int reads = 0;
    RF_EACH(key, rf_users_deleted_with(d->arena, d->view, d->resource)) {
        rf_decider of = {.arena = d->arena,
                         .view = d->view,
                         .resource = rf_resource_find(d->view->state, rf_str(key->value)),
                         .kind = rf_kind_of_key(d->view->catalog, rf_str(key->value))};
        const rf_object_state *its = rf_current(of.resource);
        if (!of.kind->stakes.has_users || !its || its->deleted || ++reads > MOST_USERS_READ)
            continue;
        of.spec = rf_spec_in_force(d->arena, d->view->state, d->view->catalog, of.resource);
        if (!would_be_let_go(d, &of, its))
            return false;
    }
    return true;
}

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
        if (used ? used->standing == RF_CONDEMNED ||
                       (used->standing == RF_RETIRING && still_refers_to(d, source->key))
                 : still_refers_to(d, source->key))
            return true;
    }
    return false;
}

static bool is_fed_by_flow(const rf_decider *d, const char *name) {
    RF_EACH(flow, d->spec.flows)
        if (is_under(d, rf_get_str(flow->value, "toField"), name))
            return true;
    return false;
}

// As an optional reference does whose target is missing, or a selector that matches nothing.
static bool refers_to_nothing(const rf_decider *d, const char *name) {
    for (const rf_site *site = rf_sites(d->arena, d->view->catalog, &d->spec, d->spec.for_provider);
         site; site = site->next)
        if ((rf_count(site->refs) || site->selector) && is_under(d, site->path, name) &&
            rf_is_zero(rf_at(d->wanted.inputs, site->path)))
            return true;
    return false;
}

// An import may be of an old export, whose manifest has since been edited or deleted.
static bool may_be_outdated(const rf_decider *d) {
    return d->resource->requested < d->view->state->partitions[d->resource->partition].moved;
}

// What gave the field its new value, if no person wrote that. Else NULL.
static const char *unasked_source(const rf_decider *d, const rf_object_state *object,
                                  const rf_field *field) {
    const rf_value *recorded = rf_get(rf_recorded_inputs(d->arena, object), field->name);
    const rf_value *wanted = rf_get(d->wanted.inputs, field->name);
    bool repairs_drift = rf_means_same(d->arena, field, wanted, recorded) && !wanted == !recorded;
    if (repairs_drift && may_be_outdated(d))
        return "a manifest that was last applied before the import";
    if (repairs_drift || rf_follows_source(d, object, field->name))
        return NULL;
    if (is_fed_by_flow(d, field->name))
        return "fieldsFrom";
    if (rf_has_str(d->wanted.reselected, field->name) || refers_to_nothing(d, field->name))
        return "its reference";
    return d->resource->side_effect ? "its Composition" : NULL;
}

static bool is_update_approved(const rf_decider *d, rf_harm harm) {
    // One that may be replaced unasked may as well be restarted.
    return (harm.type == RF_INTERRUPTS && d->spec.always_replace) ||
           rf_is_approved(d->view->state, d->resource, &d->spec, RF_CAUSE_HARMFUL_UPDATE);
}

// The approval allows them all, so the hold names them all.
bool rf_may_update(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    if (!object->settled && object->origin == RF_BY_CREATION)
        return true;
    rf_buf harms = {.arena = d->arena};
    RF_EACH(change, diff->pending) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, change->key);
        rf_harm harm = rf_harm_of_update(d->arena, d->view, object, field, change->value);
        const char *source = harm.type ? unasked_source(d, object, field) : NULL;
        if (!source || is_update_approved(d, harm))
            continue;
        rf_value *alone = rf_object(d->arena);
        rf_set(d->arena, alone, change->key, change->value);
        const char *what = harms.size ? change->key : rf_tell_changes(d->arena, d->kind, alone);
        rf_buf_format(&harms, "%s changes %s, which %s; ", source, what, harm.words);
    }
    return !harms.size ||
           rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_HARMFUL_UPDATE, "%scorrect that, or run `%s`",
                       harms.data, rf_approve_command(d, d->resource->key));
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
    // A policy changes when it has to name its source's new object, and is no weaker for that.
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

// Only the last approval is kept, so the holds for a replacement and for a vanished object name the
// guard themselves.
bool rf_has_its_guards(rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_object_state *old = rf_current(resource);
    bool replaces = old ? old->observation.presence != RF_ABSENT : resource->has_owned;
    const rf_field *field = replaces ? NULL : guard_left_empty(d);
    if (!field || resource->approved_for == RF_CAUSE_VANISHED ||
        is_update_approved(d, (rf_harm){.type = RF_EXPOSES}))
        return true;
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_HARMFUL_UPDATE,
                "fieldsFrom gives nothing for %s, so it would be made without %s; correct that, or "
                "run `%s`",
                field->name, field->guards, rf_approve_command(d, resource->key));
    rf_mark_hold(d);
    return false;
}

// One that was made for the same request is still empty.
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

bool rf_spares_its_parent(rf_decider *d) {
    if (!d->kind->stakes.part_of || !d->resource->side_effect || d->resource->has_owned ||
        has_new_parent(d))
        return true;
    RF_EACH(input, d->wanted.inputs) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, input->key);
        rf_harm harm =
            field ? rf_harm_of_change(d->arena, field, NULL, input->value) : (rf_harm){0};
        if (harm.type != RF_LOSES_DATA || is_update_approved(d, harm))
            continue;
        rf_hold_for(
            d, RF_PHASE_STUCK, RF_CAUSE_HARMFUL_UPDATE,
            "its Composition adds it to an existing %s, which then %s; correct that, or run `%s`",
            d->kind->stakes.part_of, harm.words, rf_approve_command(d, d->resource->key));
        rf_mark_hold(d);
        return false;
    }
    return true;
}

static const char *filled(const rf_decider *d, const char *template, const rf_identity *identity) {
    rf_buf out = {.arena = d->arena};
    for (const char *at = template; *at; at++) {
        const char *value = rf_starts(at, "${id}")       ? identity->id
                            : rf_starts(at, "${region}") ? identity->region
                                                         : NULL;
        if (value)
            rf_buf_str(&out, value);
        else
            rf_buf_char(&out, *at);
        at += value ? strcspn(at, "}") : 0;
    }
    return rf_buf_text(&out);
}

static bool is_still_wanted(rf_decider *d, const rf_object_state *object) {
    if (!may_be_outdated(d))
        return true;
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_VANISHED,
                "%s has gone from the cloud, and may have been deleted on purpose after the export "
                "that this log came from; delete the resource, or apply it again",
                object->identity.id);
    rf_mark_hold(d);
    return false;
}

bool rf_may_make_again(rf_decider *d) {
    const rf_object_state *object = rf_current(d->resource);
    const rf_stakes *stakes = &d->kind->stakes;
    bool was_in_use = object && object->observation.presence == RF_ABSENT && object->seen &&
                      object->origin != RF_BY_WATCHING &&
                      (object->settled || object->origin != RF_BY_CREATION);
    if (!was_in_use)
        return true;
    if (!stakes->holds || stakes->restorable)
        return is_still_wanted(d, object);
    if (!rf_may_forget(d))
        return false;
    if (rf_is_approved(d->view->state, d->resource, &d->spec, RF_CAUSE_VANISHED))
        return true;
    const char *rescue =
        stakes->rescue
            ? rf_format(d->arena, "if it is only scheduled for deletion, `%s` rescues it",
                        filled(d, stakes->rescue, &object->identity))
            : "restore it from a backup";
    const rf_field *lacked = guard_left_empty(d);
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_VANISHED,
                "%s has gone from the cloud, and with it %s; %s, or make a new one%s with `%s`",
                object->identity.id, stakes->holds, rescue,
                lacked ? rf_format(d->arena, ", without %s,", lacked->guards) : "",
                rf_approve_command(d, d->resource->key));
    rf_mark_hold(d);
    return false;
}
