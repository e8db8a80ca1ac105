// Turns an open intent into the task that a cloud adapter runs.
#include "engine/decide/questions.h"

#include "engine/resolve/config.h"
#include "engine/state/recent_updates.h"

#include <assert.h>

rf_value *rf_with_local_fields(rf_arena *arena, const rf_spec *spec, const rf_value *inputs) {
    rf_value *all = rf_edit(arena, inputs);
    RF_EACH_FIELD(field, spec->kind)
        if (field->local)
            rf_set(arena, all, field->name, rf_local_value(spec, field->name));
    return all;
}

// One update call may send all of its fields at once. A field that the manifest leaves to
// initProvider or to a default is then sent with its observed value, so that it doesn't change.
static void complete_update(const rf_decider *d, const rf_task *task, rf_value *inputs) {
    RF_EACH_FIELD(field, d->kind) {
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

// When the last write was made that an update's own read must show to be of use, or 0.
static int64_t last_related_write(const rf_object_state *object, const rf_intent *intent,
                                  bool interrupts) {
    if (object && rf_eq(intent->call, RF_RESUME))
        return object->written;
    int64_t updated = rf_updated_at(object, intent->call);
    int64_t resumed = interrupts ? rf_updated_at(object, RF_RESUME) : 0;
    return updated > resumed ? updated : resumed;
}

rf_task rf_write_task(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    const rf_decider d = rf_decider_for(arena, view, resource, NULL);
    const rf_intent *intent = resource->intent;
    assert(d.kind && intent);
    const rf_object_state *object = rf_object_find(resource, intent->object);
    const char *log_id = rf_log_id(view->state);
    const char *token = rf_token(arena, log_id, resource->partition, intent->offset, intent->nonce);
    rf_value *inputs = rf_with_local_fields(arena, &d.spec, rf_json_read(arena, intent->inputs));
    rf_task task = {
        .type = rf_task_type_of(intent->verb),
        .kind = d.kind,
        .identity = intent->identity,
        .config = rf_config_settings(arena, view, intent->identity.config),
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
        .may_be_unseen = object && intent->attempt_count == 1 && rf_is_too_early(&d, object, d.now),
    };
    if (rf_is_out_of_reach(&d, &intent->identity)) // its ProviderConfig has only just been edited
        task.config = rf_json_read(arena, "{\"credentials\": {\"source\": \"None\"}}");
    if (intent->verb == RF_DELETE)
        task.steps_taken = rf_steps_taken(arena, object, intent, d.now - d.window, 0);
    if (intent->verb == RF_UPDATE) {
        complete_update(&d, &task, inputs);
        int64_t shown_until = d.now - rf_time_to_show(&d, task.changes);
        bool interrupts = rf_interrupts(&d, task.changes);
        int64_t stopped = interrupts ? rf_stopped_at(&d, object) : 0;
        int64_t earlier = last_related_write(object, intent, interrupts);
        task.steps_taken = rf_steps_taken(arena, object, intent, shown_until, stopped);
        task.follows_update = earlier && earlier > shown_until;
    }
    return task;
}

rf_fault rf_fault_of_write(const rf_task *task, rf_fault fault) {
    bool deletes_by_id = task->type == RF_TASK_DELETE && task->kind->naming == RF_NAMED_BY_CLOUD;
    bool may_lag = task->may_be_unseen && (deletes_by_id || task->type == RF_TASK_ORPHAN);
    return fault == RF_FAULT_ABSENT && may_lag ? RF_FAULT_NOT_YET : fault;
}
