// Asks for reads of the cloud, hands their results to rules, and journals what is new in them.
//
// A rule asks for a read by name. The first time, the decision ends with a step that runs the read.
// The next decision finds the result under that name in rf_local, and the rule goes on.
#include "engine/decide/rules.h"

#include "engine/diff/drift.h"
#include "engine/resolve/config.h"
#include "engine/spec/identity.h"
#include "refold/cloud_limits.h"

#include <inttypes.h>

static bool is_held_for_read(const rf_resource *resource) {
    return rf_is_held_for(resource, RF_CAUSE_READ_FAILED) ||
           rf_is_held_for(resource, RF_CAUSE_TOO_LARGE);
}

// A command such as `refold apply` may wait for a worker without reading the cloud itself. So
// whether reads are failing is worked out from the journal alone.
rf_phase rf_phase_while_reading(const rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (is_held_for_read(resource)) {
        const rf_hold *hold = resource->hold;
        rf_failure failure = {.since = hold->time,
                              .fault = hold->needs_person ? RF_FAULT_DENIED : RF_FAULT_UNKNOWN};
        return rf_phase_after_failure(d, &failure);
    }
    const rf_failure *of_intent = resource->intent ? rf_failure_of(resource) : NULL;
    if (of_intent && of_intent->offset > resource->requested)
        return rf_phase_after_failure(d, of_intent);
    // Most reads lead to a write, which a pause would stop.
    return rf_writes_are_paused(d) ? RF_PHASE_PAUSED : RF_PHASE_BUSY;
}

static rf_ruling hold_for_failed_read(rf_decider *d, const rf_result *failed) {
    const rf_resource *resource = d->resource;
    // A sweep's failed read doesn't replace the hold that says what is really in the way.
    d->keeps_hold |= d->local->recheck && rf_fresh_hold(resource) && !is_held_for_read(resource);
    if (!d->hold.why) {
        bool too_large = rf_eq(failed->code, RF_CODE_TOO_LARGE);
        d->hold = (rf_hold){.why = too_large ? RF_CAUSE_TOO_LARGE : RF_CAUSE_READ_FAILED,
                            .message = failed->message,
                            .needs_person = rf_is_permanent(failed->fault)};
        if (!d->lock && resource->observed_generation == resource->generation)
            d->lock = resource->wanted;
    }
    rf_await_credentials(d);
    return rf_idle(d, rf_phase_while_reading(d), d->local->read_after);
}

// Delays the first read of a reconcile after a failed read, unless the credentials have changed.
static RF_RULE back_off_reading(rf_decider *d) {
    if (d->local->reads || d->now >= d->local->read_after)
        return RF_GO_ON;
    if (is_held_for_read(d->resource)) {
        if (rf_credentials_edited_since(d, d->resource->hold->time))
            return RF_GO_ON;
        rf_await_credentials(d);
    }
    d->keeps_hold = true;
    return rf_idle(d, rf_phase_while_reading(d), d->local->read_after);
}

static rf_ruling ask_for_read(rf_decider *d, const char *name, rf_task task) {
    if (!task.kind) {
        task.kind = d->kind;
        if (d->kind->has_private)
            task.stated = rf_merge(d->arena, d->spec.init_provider, d->spec.for_provider);
    }
    task.config = rf_config_settings(d->arena, d->view, task.identity.config);
    d->step.read_name = name;
    d->step.task = task;
    return rf_take_step(d, RF_STEP_READ, rf_phase_while_reading(d));
}

const rf_read_result *rf_read_named(const rf_decider *d, const char *name) {
    const rf_read_result *read = d->local->reads;
    while (read && !rf_eq(read->name, name))
        read = read->next;
    return read;
}

RF_RULE rf_read(rf_decider *d, const char *name, const rf_task *task, const rf_read_result **read) {
    *read = rf_read_named(d, name);
    if (*read)
        return (*read)->result.fault ? hold_for_failed_read(d, &(*read)->result) : RF_GO_ON;
    RF_TRY(back_off_reading(d));
    RF_TRY(rf_wait_for_renewal(d, task->identity.config));
    return ask_for_read(d, name, *task);
}

rf_task rf_read_task(rf_arena *arena, const rf_spec *spec, const rf_object_state *object) {
    bool is_unseen = object->origin == RF_BY_CREATION && rf_blank(object->observation.fields);
    return (rf_task){.type = RF_TASK_READ,
                     .identity = object->identity,
                     .inputs = rf_with_local_fields(arena, spec, rf_recorded_inputs(arena, object)),
                     .owner_tags.uid = object->observation.owner_tags.uid,
                     .observed = rf_json_read(arena, object->observation.fields),
                     .may_be_unseen = is_unseen,
                     .follows_copy = object->standing == RF_CURRENT && !object->deleted,
                     .result = rf_json_read(arena, object->result)};
}

static const char *name_of_read(const rf_decider *d, const rf_object_state *object) {
    return rf_format(d->arena, "object %" PRId64, object->serial);
}

int64_t rf_observed_as_of(const rf_decider *d, const rf_object_state *object) {
    bool has_reads = d->local && d->local->reads;
    const rf_read_result *read = has_reads ? rf_read_named(d, name_of_read(d, object)) : NULL;
    return read ? read->asked : d->now;
}

RF_RULE rf_read_object(rf_decider *d, const rf_object_state *object, rf_object_read *read) {
    rf_task task = rf_read_task(d->arena, &d->spec, object);
    const rf_read_result *made = NULL;
    RF_TRY(rf_read(d, name_of_read(d, object), &task, &made));
    *read = (rf_object_read){.found = &made->result.found,
                             .asked = made->asked,
                             .finding = rf_judge(d, object, &made->result.found, made->asked)};
    return rf_is_cluster_kind(d->kind) ? rf_refine_cluster_read(d, object, read) : RF_GO_ON;
}

rf_fault rf_fault_of_read(const rf_decider *d, const rf_object_state *object) {
    const rf_read_result *read = rf_read_named(d, name_of_read(d, object));
    return read ? read->result.fault : RF_FAULT_NONE;
}

RF_RULE rf_read_candidate(rf_decider *d, const rf_identity *identity, rf_object_read *read) {
    rf_task task = {.type = RF_TASK_READ,
                    .identity = *identity,
                    .inputs = rf_merge(d->arena, d->initial.inputs, d->wanted.inputs)};
    // A read without an id reports a setting as absent if the setting has only default values. So
    // pass the id if the setting is being handed over to this resource.
    if (d->kind->stakes.part_of && !rf_blank(identity->key)) {
        const rf_object_state *offered = rf_offer_for(d, identity->key).object;
        task.identity.id = offered ? offered->identity.id : identity->id;
    }
    const char *name = rf_format(d->arena, "candidate %s %s %s %s", identity->account,
                                 identity->region, task.identity.id, identity->locator);
    const rf_read_result *made = NULL;
    RF_TRY(rf_read(d, name, &task, &made));
    *read = (rf_object_read){.found = &made->result.found, .asked = made->asked};
    return RF_GO_ON;
}

static bool is_news(const rf_object_state *object, const rf_observed_event *observed) {
    const rf_observation *known = &object->observation, *now = &observed->observation;
    if (now->presence == RF_ABSENT)
        return known->presence != RF_ABSENT;
    return now->presence != known->presence || !rf_eq(now->fields, known->fields) ||
           !rf_eq(now->birth, known->birth) || !rf_eq(now->owner_tags.log, known->owner_tags.log) ||
           !rf_eq(now->owner_tags.uid, known->owner_tags.uid) ||
           !rf_eq(now->owner_tags.token, known->owner_tags.token) ||
           !rf_eq(observed->identity.id, object->identity.id) ||
           !rf_eq(observed->identity.locator, object->identity.locator);
}

RF_RULE rf_record_news(rf_decider *d, const rf_object_state *object, const rf_object_read *read) {
    const rf_found *found = read->found;
    if (read->finding == RF_FOUND_TOO_EARLY || read->finding == RF_FOUND_TAKEN)
        return RF_GO_ON;
    rf_observed_event observed = {.object = object->serial,
                                  .intent = RF_NONE,
                                  .identity = object->identity,
                                  .observation.presence = RF_ABSENT};
    if (read->finding == RF_FOUND_OURS) {
        observed.identity = rf_identity_with(&object->identity, found->id, found->locator);
        observed.observation = object->origin == RF_BY_WATCHING
                                   ? rf_observation_for_watcher(d, &object->identity, found)
                                   : found->observation;
    }
    if (!is_news(object, &observed))
        return RF_GO_ON;
    rf_append(d, (rf_event){.type = RF_OBSERVED, .observed = observed});
    rf_explain_observation(d->arena, d->view, d->resource, object, &d->step.event);
    return RF_STOP;
}

static bool has_only_good_reads(const rf_decider *d) {
    for (const rf_read_result *read = d->local->reads; read; read = read->next)
        if (read->result.fault)
            return false;
    return d->local->reads != NULL;
}

// A slow create or delete may go for minutes with no event that would end the hold. Meanwhile one
// throttled read would be reported as a lasting failure.
void rf_end_hold_if_reads_work(rf_decider *d) {
    const rf_object_state *object = d->resource->objects;
    if (!object || !rf_is_held_for(d->resource, RF_CAUSE_READ_FAILED) || !has_only_good_reads(d))
        return;
    rf_append(d, (rf_event){.type = RF_OBSERVED,
                            .observed = {.object = object->serial,
                                         .intent = RF_NONE,
                                         .identity = object->identity,
                                         .observation = object->observation}});
}

RF_RULE rf_refresh(rf_decider *d, const rf_object_state *object, rf_object_read *read) {
    RF_TRY(rf_read_object(d, object, read));
    return rf_record_news(d, object, read);
}
