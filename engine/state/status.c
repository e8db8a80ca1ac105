// Builds a resource's conditions and its status object.
#include "refold/status.h"

#include "engine/state/composite.h"
#include "engine/state/in_cluster.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"

#define EXTERNAL_NAME "annotations[crossplane.io/external-name]"

rf_condition rf_ready_condition(const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    rf_condition ready = {rf_is_ready(resource), "Creating", "", resource->ready_changed};
    if (ready.status)
        ready.reason = "Available";
    else if (resource->deleting)
        ready.reason = "Deleting";
    else if (object && object->settled)
        ready.reason = "Unavailable";
    else if (object && (object->origin == RF_BY_EXTERNAL_NAME || object->origin == RF_BY_APPROVAL))
        ready.message = "adopted, and not yet tagged and as its manifest says";
    if (!ready.status && rf_running_attempt(resource))
        ready.message = "waiting for a long-running operation in the cloud";
    return ready;
}

const char *rf_unmet_readiness(rf_arena *arena, const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    if (!object || object->observation.presence != RF_PENDING || resource->deleting)
        return NULL;
    const rf_value *notes = rf_get(rf_json_read(arena, object->observation.fields), RF_NOTES);
    return rf_get_str(notes, RF_NOT_READY);
}

rf_condition rf_full_ready_condition(rf_arena *arena, const rf_resource *resource) {
    rf_condition ready = rf_ready_condition(resource);
    const char *unmet = rf_unmet_readiness(arena, resource);
    ready.message = unmet ? unmet : ready.message;
    return ready;
}

rf_condition rf_synced_condition(const rf_resource *resource) {
    const rf_failure *failure = rf_failure_of(resource);
    int64_t changed = resource->synced_changed;
    if (resource->hold)
        return (rf_condition){false, resource->hold->reason, resource->hold->message, changed};
    if (failure)
        return (rf_condition){false, "ReconcileError", failure->message, changed};
    return (rf_condition){true, "ReconcileSuccess", "", changed};
}

const rf_value *rf_at_provider(rf_arena *arena, const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    if (!object || object->observation.presence == RF_ABSENT || rf_has_composite_status(resource))
        return rf_object(arena);
    rf_value *shown = rf_merge(arena, rf_json_read(arena, object->result),
                               rf_json_read(arena, object->observation.fields));
    rf_set(arena, shown, RF_NOTES, NULL);
    return shown;
}

bool rf_is_custom_condition(const char *type) {
    static const char *const own[] = {"", "Ready", "Synced", "Healthy", "UpToDate", "Responsive"};
    for (size_t i = 0; i < RF_COUNT(own); i++)
        if (rf_eq(type, own[i]))
            return false;
    return true;
}

static const rf_value *condition_value(rf_arena *arena, const char *type, rf_condition condition) {
    rf_value *value = rf_object(arena);
    rf_set_str(arena, value, "type", type);
    rf_set_str(arena, value, "status", condition.status ? "True" : "False");
    rf_set_str(arena, value, "reason", condition.reason);
    // A message may quote anything, and a token in it would be opened if it flowed on.
    rf_set_str(arena, value, "message",
               rf_blank(condition.message) ? NULL : rf_redacted(arena, condition.message));
    rf_set_str(arena, value, "lastTransitionTime", rf_time_text(arena, condition.changed, false));
    return value;
}

static const rf_value *status_of(rf_arena *arena, const rf_resource *resource) {
    rf_value *conditions = rf_list(arena);
    rf_value *status = rf_merge(arena, rf_composite_status(arena, resource), NULL);
    rf_push(arena, conditions,
            condition_value(arena, "Ready", rf_full_ready_condition(arena, resource)));
    rf_push(arena, conditions, condition_value(arena, "Synced", rf_synced_condition(resource)));
    RF_EACH(custom, rf_get(status, "conditions")) // those that a composite's functions set
        if (rf_is_custom_condition(rf_get_str(custom->value, "type")))
            rf_push(arena, conditions, custom->value);
    rf_set(arena, status, "conditions", conditions);
    if (!rf_has_composite_status(resource))
        rf_set(arena, status, "atProvider", rf_at_provider(arena, resource));
    rf_set(arena, status, "observedGeneration",
           rf_number(arena, (double)resource->observed_generation));
    if (!rf_blank(resource->request_id))
        rf_set_str(arena, status, "requestId", resource->request_id);
    return status;
}

// The status that the object's controller wrote, under refold's conditions and generation.
static const rf_value *with_live_status(rf_arena *arena, const rf_value *own,
                                        const rf_value *live) {
    rf_value *status = rf_merge(arena, live, rf_with(arena, own, "atProvider", NULL));
    rf_value *conditions = rf_edit(arena, rf_get(own, "conditions"));
    RF_EACH(each, rf_get(live, "conditions")) {
        const char *type = rf_get_str(each->value, "type");
        if (rf_eq(type, "Synced"))
            rf_push(arena, conditions,
                    rf_with(arena, each->value, "type", rf_string(arena, "ControllerSynced")));
        else if (!rf_eq(type, "Ready"))
            rf_push(arena, conditions, each->value);
    }
    rf_set(arena, status, "conditions", conditions);
    return status;
}

// The fold doesn't parse manifests, so a manifest may be any JSON value, not only an object.
static rf_value *as_object(rf_arena *arena, const rf_value *value) {
    return rf_edit(arena, rf_is(value, RF_OBJECT) ? value : NULL);
}

static const rf_value *metadata_of(rf_arena *arena, const rf_resource *resource,
                                   const rf_value *written, const char *external_name) {
    rf_value *metadata = as_object(arena, written);
    rf_set_str(arena, metadata, "uid", rf_uid_text(arena, resource->partition, resource->uid));
    rf_set(arena, metadata, "generation", rf_number(arena, (double)resource->generation));
    rf_set_str(arena, metadata, "creationTimestamp", rf_time_text(arena, resource->created, false));
    if (resource->deleting)
        rf_set_str(arena, metadata, "deletionTimestamp",
                   rf_time_text(arena, resource->deletion_requested, false));
    if (rf_blank(external_name))
        return metadata;
    return rf_with(arena, metadata, EXTERNAL_NAME, rf_string(arena, external_name));
}

const rf_value *rf_sealed_status(rf_arena *arena, const rf_resource *resource) {
    rf_value *object = as_object(arena, rf_json_read(arena, resource->manifest));
    const rf_value *status = status_of(arena, resource);
    const char *name = rf_current(resource) ? rf_current(resource)->identity.id : NULL;
    if (rf_is_in_cluster(object)) {
        const rf_value *live = rf_live_object(arena, resource);
        status = with_live_status(arena, status, rf_get(live, "status"));
        name = rf_str(rf_at(live, "metadata." EXTERNAL_NAME));
    }
    rf_set(arena, object, "metadata",
           metadata_of(arena, resource, rf_get(object, "metadata"), name));
    rf_set(arena, object, "status", status);
    return object;
}

const rf_value *rf_status_object(rf_arena *arena, const rf_resource *resource) {
    return rf_redacted_value(arena, rf_sealed_status(arena, resource));
}
