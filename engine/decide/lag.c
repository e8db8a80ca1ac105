// Reads that lag behind a write. Until an update has had its time to show, a read that lacks it
// is no reason to send it again, and no ground for judging a later edit. That holds even if an
// earlier read has shown the update, since the next read may come from a replica that is behind.
#include "engine/decide/rules.h"

#include "engine/state/recent_updates.h"
#include "refold/meaning.h"

// `field` may be NULL.
static int64_t time_to_show(const rf_decider *d, const rf_field *field) {
    if (d->view->visibility_window != RF_NONE)
        return d->view->visibility_window;
    if (field && field->shows_within)
        return field->shows_within;
    return d->kind->shows_within ? d->kind->shows_within : d->window;
}

int64_t rf_time_to_show(const rf_decider *d, const rf_value *changes) {
    int64_t longest = rf_count(changes) ? 0 : time_to_show(d, NULL);
    RF_EACH(change, changes) {
        int64_t time = time_to_show(d, rf_field_named(&d->kind->for_provider, change->key));
        longest = time > longest ? time : longest;
    }
    return longest;
}

// When the field's value on record was sent, or 0. Other updates change an internal field on
// purpose, as when one stops an instance, so its own update counts only until the next write.
static int64_t sent_at(const rf_object_state *object, const rf_field *field) {
    int64_t time = field->update ? rf_updated_at(object, field->update) : 0;
    return field->internal && time != object->written ? 0 : time;
}

rf_lag rf_lag_of(const rf_decider *d, const rf_object_state *object) {
    rf_lag lag = {.until = RF_NEVER};
    if (rf_blank(object->recent_updates))
        return lag;
    lag.lacks_last_write = rf_has_unfinished_update(object);
    int64_t as_of = rf_observed_as_of(d, object);
    RF_EACH_FIELD(field, d->kind) {
        int64_t sent = sent_at(object, field);
        int64_t due = sent + time_to_show(d, field);
        if (!sent || field->write_only || as_of >= due)
            continue;
        const rf_value *written = rf_get(rf_recorded_inputs(d->arena, object), field->name);
        const rf_value *fields =
            lag.fields ? lag.fields : rf_json_read(d->arena, object->observation.fields);
        const rf_value *shown = rf_get(fields, field->name);
        if (!written || rf_satisfies(d->arena, field, written, shown))
            continue;
        bool merges = field->meaning == RF_MEANS_TAGS || field->type == RF_FIELD_OBJECT;
        merges = merges && rf_is(shown, RF_OBJECT) && rf_is(written, RF_OBJECT);
        rf_value *caught_up = rf_edit(d->arena, fields);
        rf_set(d->arena, caught_up, field->name,
               merges ? rf_merge(d->arena, shown, written) : written);
        lag.fields = caught_up;
        lag.until = due < lag.until ? due : lag.until;
        lag.lacks_last_write |= sent == object->written;
    }
    return lag;
}

void rf_wake_when_lag_ends(rf_decider *d, const rf_object_state *object) {
    (void)rf_idle(d, RF_PHASE_DONE, rf_lag_of(d, object).until);
}

// Whether the create is known to have set a field that no update has set since. A read has proved
// that if the object has settled. And a setting, such as a bucket's versioning, is created by the
// very call that updates it. But a step of its own unfinished update may have changed the field.
static bool was_sent_by_create(const rf_decider *d, const rf_object_state *object,
                               const rf_field *field) {
    bool is_new_setting = d->kind->stakes.part_of && object->written == object->created;
    return object->origin == RF_BY_CREATION && !field->internal && !sent_at(object, field) &&
           !rf_is_unfinished_update(object, field->update) &&
           (object->settled || (is_new_setting && !field->after_create));
}

// If the update would only send what the object has been sent already: when that was. Else 0.
static int64_t first_sending(const rf_decider *d, const rf_update *update) {
    const rf_object_state *object = update->object;
    // What looks like drift may be lag behind any recent write, the create included.
    if (d->resource->settled && rf_eq(update->inputs, object->inputs))
        return object->written;
    const rf_value *recorded = rf_recorded_inputs(d->arena, object);
    int64_t sent = rf_updated_at(object, update->diff->call);
    RF_EACH(change, update->diff->changes) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, change->key);
        const rf_value *before = rf_get(recorded, change->key);
        const rf_value *after = rf_get(update->diff->after_update, change->key);
        sent = was_sent_by_create(d, object, field) ? object->created : sent_at(object, field);
        if (!sent || (before != after && !rf_equal(before, after)))
            return 0;
    }
    return sent;
}

RF_RULE rf_wait_for_update_to_show(rf_decider *d, const rf_update *update) {
    int64_t sent = first_sending(d, update);
    int64_t due = sent + rf_time_to_show(d, update->diff->changes);
    return sent && rf_observed_as_of(d, update->object) < due ? rf_poll(d, sent, due) : RF_GO_ON;
}

int64_t rf_stopped_at(const rf_decider *d, const rf_object_state *object) {
    int64_t last = 0;
    if (!rf_resume_field(d->kind))
        return 0;
    RF_EACH_FIELD(field, d->kind) {
        bool may_stop = field->interrupts && field->update;
        int64_t time = may_stop ? rf_updated_in_steps_at(d->arena, object, field->update) : 0;
        last = time > last ? time : last;
    }
    return last > rf_updated_at(object, RF_RESUME) ? last : 0;
}

RF_RULE rf_wait_for_steps_to_show(rf_decider *d, const rf_object_state *object) {
    int64_t last = rf_has_unfinished_update(object) ? object->written : rf_stopped_at(d, object);
    if (!last)
        return RF_GO_ON;
    RF_TRY(rf_confirm_observation(d, object));
    int64_t due = last + time_to_show(d, NULL);
    return rf_observed_as_of(d, object) < due ? rf_poll(d, last, due) : RF_GO_ON;
}

// Whether the last object that the resource deleted had this natural key.
static bool has_deleted(const rf_resource *resource, const char *key) {
    return !rf_blank(key) && resource->deleted_key == (int64_t)rf_hash(key);
}

static bool has_unsent_setting(const rf_decider *d, const rf_object_state *object,
                               const rf_value *inputs) {
    RF_EACH_FIELD(field, d->kind) {
        const rf_value *want = rf_get(inputs, field->name);
        if (field->after_create && !field->internal && !sent_at(object, field) &&
            !rf_is_zero(want) && !rf_equal(want, field->reset))
            return true;
    }
    return false;
}

RF_RULE rf_wait_for_namesake_to_fade(rf_decider *d, const rf_object_state *object,
                                     const rf_value *inputs) {
    const rf_resource *resource = d->resource;
    int64_t due = resource->deleted_at + d->window;
    if (object->settled || object->origin != RF_BY_CREATION ||
        !has_deleted(resource, object->identity.key) || !has_unsent_setting(d, object, inputs))
        return RF_GO_ON;
    RF_TRY(rf_confirm_observation(d, object));
    return rf_observed_as_of(d, object) < due ? rf_poll(d, resource->deleted_at, due) : RF_GO_ON;
}

RF_RULE rf_wait_for_deleted_to_vanish(rf_decider *d, const rf_identity *identity,
                                      const rf_object_read *read) {
    const rf_resource *resource = d->resource;
    int64_t due = resource->deleted_at + d->window;
    if (!has_deleted(resource, identity->key) || read->asked >= due)
        return RF_GO_ON;
    return rf_poll(d, resource->deleted_at, due);
}
