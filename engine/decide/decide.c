// The order of a decision: an open intent, then the current object, then those on their way out,
// then the hold that explains why nothing more can be done.
#include "engine/decide/decider.h"

#include "engine/resolve/config.h"
#include "engine/spec/policy.h"

static bool is_idle(const rf_decider *d) {
    return d->step.type == RF_STEP_IDLE;
}

static void wait_for_values(rf_decider *d, const rf_resolution *resolution) {
    RF_EACH(key, resolution->awaits)
        rf_wait_for(d, rf_str(key->value));
    // A passing wait is no reason to call a working object out of sync. But only a hold gives up
    // its claims, and an object that is on offer to it may be what its source is waiting for.
    if (resolution->only_busy && d->resource->objects &&
        rf_graph_givers(d->view->graph, d->resource, rf_stop_at_any, NULL))
        rf_idle(d, RF_PHASE_WAITING, RF_NEVER);
    else
        rf_hold_on(d, resolution->subject,
                   resolution->why == RF_CAUSE_NOT_ALLOWED ? RF_PHASE_STUCK : RF_PHASE_WAITING,
                   resolution->why, "%s", resolution->waiting);
}

bool rf_is_acyclic(rf_decider *d) {
    const char *cycle = rf_find_cycle(d->arena, d->view, d->resource, d->wanted.sources);
    return !cycle || rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_CYCLE,
                                 "its references form a cycle, %s; remove one of them", cycle);
}

bool rf_resolve_for_create(rf_decider *d) {
    if (d->spec.init_provider)
        d->initial = rf_resolve_initial(d->arena, d->view, d->resource, &d->spec);
    if (d->initial.waiting)
        wait_for_values(d, &d->initial);
    return !d->initial.waiting;
}

static void decide_current(rf_decider *d) {
    const rf_object_state *object = rf_current(d->resource);
    d->wanted = rf_resolve(d->arena, d->view, d->resource, &d->spec);
    const rf_resource *pinned = object ? rf_condemned_pin(d, object) : NULL;
    if (pinned) {
        rf_decide_teardown(d, pinned);
        return;
    }
    bool present = object && object->observation.presence != RF_ABSENT;
    if (d->wanted.waiting) {
        rf_finding finding;
        bool reads = object && d->local->recheck; // an absence too may have been a read that lagged
        if ((!reads || rf_refresh(d, object, &finding)) && rf_is_acyclic(d))
            wait_for_values(d, &d->wanted);
    } else if (present) {
        rf_decide_maintain(d, object);
    } else {
        rf_decide_obtain(d, NULL);
    }
}

static void decide_leaving(rf_decider *d) {
    const rf_resource *resource = d->resource;
    for (const rf_object_state *object = resource->objects; object && is_idle(d);
         object = object->next)
        if (resource->deleting || object->standing != RF_CURRENT)
            rf_decide_remove(d, object);
    if (!resource->deleting || resource->objects || !is_idle(d))
        return;
    // A late write could bring a named object back. A sweep finds any other by its token.
    bool named = d->kind->repeat == RF_REPEAT_BY_KEY;
    if (rf_not_before(d, resource->unanswered_until) &&
        rf_not_before(d, named ? resource->uncertain_until : 0))
        rf_append(d, RF_DELETED);
}

static bool is_recorded(const rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_hold *had = resource->hold;
    return had && had->offset > resource->requested && had->why == d->hold.why &&
           rf_eq(had->subject, d->hold.subject) && rf_eq(had->message, d->hold.message) &&
           had->needs_person == d->hold.needs_person &&
           rf_eq(had->fingerprint, d->hold.fingerprint) && rf_eq(resource->wanted, d->claim) &&
           !rf_has_spare_lock(d);
}

static void record_hold(rf_decider *d) {
    if (d->keeps_hold || !rf_exists(d->resource))
        return;
    if (!d->hold.why) {
        if (d->at_rest && (d->resource->hold || rf_has_spare_lock(d)))
            rf_settle(d, rf_current(d->resource));
        if (!d->hold.why || !is_idle(d))
            return;
    }
    if (is_recorded(d))
        return;
    rf_held_event *held = &rf_append(d, RF_HELD)->held;
    held->why = d->hold.why;
    held->subject = d->hold.subject;
    held->reason = rf_cause_reason(d->hold.why);
    held->message = d->hold.message;
    held->needs_person = d->hold.needs_person;
    held->fingerprint = d->hold.fingerprint;
    held->claim = d->claim;
}

static void decide_known(rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (d->kind->local) {
        rf_decide_local(d);
    } else if (resource->intent) {
        rf_decide_intent(d);
    } else if (!rf_stays_deleted(d)) {
        return;
    } else if (d->spec.paused_by) {
        rf_await(d, d->spec.paused_by);
        rf_hold_on(d, d->spec.paused_by, RF_PHASE_PAUSED, RF_CAUSE_PAUSED,
                   "paused with %s; remove crossplane.io/paused there",
                   rf_label(d, d->spec.paused_by));
    } else if (d->spec.paused) {
        rf_hold_for(d, RF_PHASE_PAUSED, RF_CAUSE_PAUSED,
                    "paused by its manifest; remove crossplane.io/paused, or give it "
                    "managementPolicies");
    } else if (rf_take_duplicate(d)) {
        if (rf_exists(resource) && !resource->deleting)
            decide_current(d);
        decide_leaving(d);
    }
}

static rf_decider decider_for(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                              const rf_local *local) {
    rf_decider d = {.arena = arena,
                    .view = view,
                    .resource = resource,
                    .local = local,
                    .kind = rf_kind_of_key(view->catalog, resource->key),
                    .now = view->now,
                    .step = {.phase = RF_PHASE_DONE, .wake = RF_NEVER}};
    if (!d.kind)
        return d;
    d.window = view->visibility_window == RF_NONE ? d.kind->visibility : view->visibility_window;
    if (local && local->memo && rf_blank(resource->next_manifest)) {
        d.spec = rf_spec_recall(local->memo, d.kind, resource->manifest);
        rf_inherit_policies(arena, view->state, view->catalog, &d.spec);
    } else {
        d.spec = rf_spec_in_force(arena, view->state, view->catalog, resource);
    }
    return d;
}

rf_step rf_decide(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                  const rf_local *local) {
    rf_decider d = decider_for(arena, view, resource, local);
    if (!d.kind) { // a newer release admitted it, and is the one to say anything about it
        d.step.phase = rf_exists(resource) ? RF_PHASE_STUCK : RF_PHASE_DONE;
        return d.step;
    }
    decide_known(&d);
    if (is_idle(&d))
        record_hold(&d);
    if (is_idle(&d))
        rf_release_dead_locks(&d);
    if (d.step.phase == RF_PHASE_WAITING && (view->state->paused || view->observe_only))
        d.step.phase = RF_PHASE_PAUSED;
    d.step.awaits = d.awaits;
    return d.step;
}

// An update's call may send all its fields at once, so those that the manifest leaves to
// initProvider or to a default must go out as they are.
static void complete_update(const rf_decider *d, const rf_task *task, rf_value *inputs) {
    const rf_field *all = &d->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        if (!rf_eq(field->update, task->call) || field->meaning == RF_MEANS_TAGS)
            continue;
        const rf_value *value = rf_get(rf_get(task->changes, field->name), "to");
        if (!value && rf_get(inputs, field->name))
            continue;
        const rf_value *initial = rf_get(d->spec.init_provider, field->name);
        if (!value && (initial || field->required || field->fallback))
            value = field->write_only ? NULL : rf_get(task->observed, field->name);
        rf_set(d->arena, inputs, field->name, value ? value : initial);
    }
}

rf_task_type rf_task_type_of(rf_verb verb) {
    static const rf_task_type types[] = {[RF_CREATE] = RF_TASK_CREATE,
                                         [RF_UPDATE] = RF_TASK_UPDATE,
                                         [RF_DELETE] = RF_TASK_DELETE,
                                         [RF_ORPHAN] = RF_TASK_ORPHAN};
    return types[verb];
}

rf_task rf_write_task(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    rf_decider d = decider_for(arena, view, resource, NULL);
    const rf_intent *intent = resource->intent;
    const rf_object_state *object = rf_object_find(resource, intent->object);
    const char *log_id = rf_log_id(view->state);
    const char *token = rf_token(arena, log_id, resource->partition, intent->offset, intent->nonce);
    rf_value *inputs = rf_with_local(&d, rf_json_read(arena, intent->inputs));
    rf_task task = {
        .type = rf_task_type_of(intent->verb),
        .kind = d.kind,
        .identity = intent->identity,
        .config = rf_config_settings(arena, view->state, intent->identity.config),
        .inputs = inputs,
        .observed = rf_json_read(arena, object ? object->observation.fields : intent->before),
        .result = object ? rf_json_read(arena, object->result) : NULL,
        .call = intent->call,
        .changes = rf_json_read(arena, intent->changes),
        .owner_tags = {log_id, rf_uid_text(arena, resource->partition, resource->uid),
                       object && !rf_blank(object->token) ? object->token : token},
        .tags = rf_origin_tags(&d, object, intent->verb),
        .token = token,
        .adopted =
            object && (object->origin == RF_BY_EXTERNAL_NAME || object->origin == RF_BY_APPROVAL),
        .deadline = intent->attempts[intent->attempt_count - 1].deadline,
        .may_be_unseen = object && object->origin == RF_BY_CREATION && !object->deleted &&
                         intent->attempt_count == 1 && d.now < object->created + d.window,
    };
    if (intent->verb == RF_UPDATE)
        complete_update(&d, &task, inputs);
    return task;
}

rf_fault rf_fault_of_write(const rf_task *task, rf_fault fault) {
    bool may_lag = task->type == RF_TASK_DELETE && task->may_be_unseen &&
                   task->kind->naming == RF_NAMED_BY_CLOUD;
    return fault == RF_FAULT_ABSENT && may_lag ? RF_FAULT_NOT_YET : fault;
}
