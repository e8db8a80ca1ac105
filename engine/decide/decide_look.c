// Asks for reads, and says what they show.
#include "engine/decide/decider.h"

#include "engine/diff/drift.h"
#include "engine/resolve/config.h"
#include "refold/cloud_limits.h"

#include <inttypes.h>

static bool holds_for_read(const rf_resource *resource) {
    return resource->hold && resource->hold->offset > resource->requested &&
           (resource->hold->why == RF_CAUSE_READ_FAILED ||
            resource->hold->why == RF_CAUSE_TOO_LARGE);
}

// The journal alone must tell a waiting command whether a failing read is worth its wait.
rf_phase rf_phase_of_reading(const rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_hold *hold = resource->hold;
    const rf_failure *of_intent = resource->intent ? rf_failure_of(resource) : NULL;
    if (of_intent && of_intent->offset > resource->requested && !holds_for_read(resource))
        return rf_failure_phase(d, of_intent);
    // What is read for is most likely a write.
    if (!holds_for_read(resource))
        return d->view->state->paused || d->view->observe_only ? RF_PHASE_PAUSED : RF_PHASE_BUSY;
    rf_failure failure = {.since = hold->time,
                          .fault = hold->needs_person ? RF_FAULT_DENIED : RF_FAULT_UNKNOWN};
    return rf_failure_phase(d, &failure);
}

static const rf_result *hold_for_read(rf_decider *d, const rf_result *failed) {
    const rf_resource *resource = d->resource;
    // A sweep's failure would only take turns with the hold that says what is really in the way.
    d->keeps_hold |= d->local->recheck && resource->hold &&
                     resource->hold->offset > resource->requested && !holds_for_read(resource);
    if (!d->hold.why) {
        bool lasting = failed->fault == RF_FAULT_DENIED || failed->fault == RF_FAULT_INVALID;
        bool too_large = rf_eq(failed->code, RF_CODE_TOO_LARGE);
        d->hold = (rf_hold){.why = too_large ? RF_CAUSE_TOO_LARGE : RF_CAUSE_READ_FAILED,
                            .message = failed->message,
                            .needs_person = lasting};
        if (!d->claim && resource->observed_generation == resource->generation)
            d->claim = resource->wanted;
    }
    rf_has_new_credentials(d, d->now);
    rf_idle(d, rf_phase_of_reading(d), d->local->read_after);
    return NULL;
}

const rf_read_result *rf_read_named(const rf_decider *d, const char *name) {
    const rf_read_result *sight = d->local->sights;
    while (sight && !rf_eq(sight->name, name))
        sight = sight->next;
    return sight;
}

const rf_result *rf_look(rf_decider *d, const char *name, const rf_task *task) {
    const rf_read_result *sight = rf_read_named(d, name);
    if (sight) {
        d->read_at = sight->asked;
        return sight->result.fault ? hold_for_read(d, &sight->result) : &sight->result;
    }
    if (!d->local->sights && d->now < d->local->read_after &&
        !(holds_for_read(d->resource) && rf_has_new_credentials(d, d->resource->hold->time))) {
        d->keeps_hold = true;
        rf_idle(d, rf_phase_of_reading(d), d->local->read_after);
        return NULL;
    }
    d->step.type = RF_STEP_LOOK;
    d->step.phase = rf_phase_of_reading(d);
    d->step.sight = name;
    d->step.task = *task;
    d->step.task.kind = task->kind ? task->kind : d->kind;
    if (!task->kind && d->kind->has_private)
        d->step.task.stated = rf_merge(d->arena, d->spec.init_provider, d->spec.for_provider);
    d->step.task.config = rf_config_settings(d->arena, d->view->state, task->identity.config);
    return NULL;
}

rf_value *rf_with_local(const rf_decider *d, const rf_value *inputs) {
    rf_value *all = rf_edit(d->arena, inputs);
    const rf_field *fields = &d->kind->for_provider;
    for (const rf_field *field = fields->fields; field < fields->fields + fields->field_count;
         field++) {
        if (!field->local)
            continue;
        const rf_value *value = rf_get(d->spec.for_provider, field->name);
        rf_set(d->arena, all, field->name,
               value ? value : rf_get(d->spec.init_provider, field->name));
    }
    return all;
}

rf_task rf_read_task(const rf_decider *d, const rf_object_state *object) {
    return (rf_task){.type = RF_TASK_READ,
                     .identity = object->identity,
                     .inputs = rf_with_local(d, rf_recorded_inputs(d->arena, object)),
                     .owner_tags.uid = object->observation.owner_tags.uid,
                     .observed = rf_json_read(d->arena, object->observation.fields),
                     .result = rf_json_read(d->arena, object->result)};
}

const rf_found *rf_read_object(rf_decider *d, const rf_object_state *object) {
    rf_task task = rf_read_task(d, object);
    const rf_result *result =
        rf_look(d, rf_format(d->arena, "object %" PRId64, object->serial), &task);
    return result ? &result->found : NULL;
}

bool rf_is_marked_here(const rf_decider *d, const rf_owner_tags *owner_tags) {
    return rf_eq(owner_tags->log, rf_log_id(d->view->state));
}

bool rf_has_owner_tags(const rf_decider *d, const rf_owner_tags *owner_tags) {
    const rf_resource *resource = d->resource;
    return rf_is_marked_here(d, owner_tags) &&
           rf_eq(owner_tags->uid, rf_uid_text(d->arena, resource->partition, resource->uid));
}

static bool is_another_object(const rf_decider *d, const rf_object_state *object,
                              const rf_observation *now) {
    const rf_observation *known = &object->observation;
    if (!rf_blank(known->birth) && !rf_blank(now->birth))
        return !rf_eq(known->birth, now->birth);
    // Without a birth, only its marks can tell that it is ours that came back.
    return known->presence == RF_ABSENT && d->kind->naming != RF_NAMED_BY_CLOUD &&
           rf_has_owner_tags(d, &known->owner_tags);
}

// A read that lags may show the object that refold had under this name before.
static bool is_forerunner(const rf_decider *d, const rf_object_state *object,
                          const rf_observation *now) {
    if (!rf_is_marked_here(d, &now->owner_tags))
        return false;
    if (object->origin == RF_BY_CREATION)
        return !rf_blank(now->owner_tags.token) && !rf_eq(now->owner_tags.token, object->token);
    const char *birth = object->observation.birth;
    return !rf_blank(birth) && !rf_blank(now->birth) && !rf_eq(birth, now->birth);
}

const char *rf_failed_state(const rf_decider *d, const rf_observation *observation) {
    return observation->presence == RF_PENDING
               ? rf_get_str(rf_json_read(d->arena, observation->fields), RF_FAILED_STATE)
               : NULL;
}

bool rf_is_new(const rf_decider *d, const rf_object_state *object) {
    return d->read_at < object->created + d->window && !object->deleted;
}

rf_finding rf_judge(const rf_decider *d, const rf_object_state *object, const rf_found *found) {
    const rf_observation *now = &found->observation, *known = &object->observation;
    if (now->presence == RF_ABSENT) {
        // Where a key keeps it unique, to create it again by mistake does no harm.
        bool harmless = object->seen && d->kind->repeat == RF_REPEAT_BY_KEY;
        return rf_is_new(d, object) && !harmless ? RF_IS_UNSEEN : RF_IS_ABSENT;
    }
    if (now->presence == RF_FOREIGN)
        return RF_IS_TAKEN;
    if (rf_is_new(d, object) && is_forerunner(d, object, now))
        return RF_IS_UNSEEN;
    if (object->origin == RF_BY_WATCHING || rf_has_owner_tags(d, &now->owner_tags))
        return RF_IS_THERE;
    if (is_another_object(d, object, now))
        return RF_IS_USURPED;
    bool as_known = rf_eq(now->owner_tags.log, known->owner_tags.log) &&
                    rf_eq(now->owner_tags.uid, known->owner_tags.uid);
    // The journal says who has it now, and the marks of one that has let it go are only old.
    bool outdated = object->origin != RF_BY_CREATION && rf_is_marked_here(d, &now->owner_tags) &&
                    !rf_marked_owner(d, found);
    return rf_blank(now->owner_tags.log) || as_known || outdated ? RF_IS_THERE : RF_IS_TAKEN;
}

static bool is_news(const rf_object_state *object, const rf_identity *identity,
                    const rf_observation *now) {
    const rf_observation *known = &object->observation;
    if (now->presence == RF_ABSENT)
        return known->presence != RF_ABSENT;
    return now->presence != known->presence || !rf_eq(now->fields, known->fields) ||
           !rf_eq(now->birth, known->birth) || !rf_eq(now->owner_tags.log, known->owner_tags.log) ||
           !rf_eq(now->owner_tags.uid, known->owner_tags.uid) ||
           !rf_eq(now->owner_tags.token, known->owner_tags.token) ||
           !rf_eq(identity->id, object->identity.id) ||
           !rf_eq(identity->locator, object->identity.locator);
}

const rf_found *rf_refresh(rf_decider *d, const rf_object_state *object, rf_finding *finding) {
    const rf_found *found = rf_read_object(d, object);
    if (!found)
        return NULL;
    *finding = rf_judge(d, object, found);
    if (*finding == RF_IS_UNSEEN || *finding == RF_IS_TAKEN)
        return found;
    bool there = *finding == RF_IS_THERE;
    rf_observation now = there ? found->observation : (rf_observation){.presence = RF_ABSENT};
    if (there && object->origin == RF_BY_WATCHING)
        now = rf_as_watched(d, &object->identity, found);
    rf_identity identity =
        there ? rf_identity_with(&object->identity, found->id, found->locator) : object->identity;
    if (!is_news(object, &identity, &now))
        return found;
    rf_event *observed = rf_append(d, RF_OBSERVED);
    observed->observed.object = object->serial;
    observed->observed.identity = identity;
    observed->observed.observation = now;
    rf_explain_reading(d->arena, d->view, d->resource, object, observed);
    return NULL;
}

// Of all that such a hold rests on but the read itself. It needs no account, so that a process
// without credentials comes to the same.
static const char *fingerprint(const rf_decider *d, const char *key) {
    const rf_state *state = d->view->state;
    const rf_resource *resource = d->resource, *giver = NULL;
    const rf_object_state *object = rf_current(resource);
    const rf_lock_request *winner = rf_key_lock_holder(state, key);
    const char *grounds =
        rf_format(d->arena, "%" PRId64 " %d %" PRId64 " %" PRId64 " %" PRId64 " %d %d %s %s%s",
                  resource->generation, resource->may_adopt, resource->approved,
                  object ? object->serial : RF_NONE, winner ? winner->offset : RF_NONE,
                  rf_offer_to(d->view, d->kind, resource, key, &giver) != NULL,
                  rf_must_break_swap(state, resource, key), d->wanted.region,
                  rf_json(d->arena, d->wanted.inputs),
                  rf_json(d->arena, rf_config_settings(d->arena, state, d->wanted.config)));
    return rf_strndup(d->arena, rf_sha256_hex(d->arena, rf_bytes_of(grounds)), 16);
}

void rf_mark_hold(rf_decider *d) {
    d->hold.fingerprint = fingerprint(d, d->claim);
}

bool rf_is_unheld(rf_decider *d) {
    const rf_resource *resource = d->resource;
    const rf_hold *hold = resource->hold;
    if (d->local->recheck || !hold || !hold->why || hold->offset <= resource->requested ||
        rf_blank(hold->fingerprint) || !rf_eq(hold->fingerprint, fingerprint(d, resource->wanted)))
        return true;
    const rf_lock_request *winner = rf_key_lock_holder(d->view->state, resource->wanted);
    if (winner && !rf_eq(winner->resource, resource->key))
        rf_wait_for(d, winner->resource);
    d->hold = *hold;
    d->claim = resource->wanted;
    return rf_idle(d, RF_PHASE_STUCK, RF_NEVER);
}
