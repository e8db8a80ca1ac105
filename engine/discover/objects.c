// The objects that a survey knows: those that the log's resources hold, and those that it has seen.
#include "engine/discover/surveyor.h"

#include "engine/resolve/recorded.h"
#include "engine/spec/identity.h"
#include "refold/cluster_object.h"
#include "refold/status.h"

// Only an id that the cloud chose names an object by itself. NULL otherwise.
static const char *name_by_id(rf_arena *arena, const rf_kind *kind, const rf_identity *identity) {
    rf_identity by_id = *identity;
    by_id.key = "";
    bool has_id = kind->naming == RF_NAMED_BY_CLOUD && !rf_blank(identity->id);
    return has_id ? rf_key_lock_name(arena, kind, &by_id) : NULL;
}

rf_sighting *rf_object_known(rf_survey *survey, const rf_kind *kind, const rf_identity *identity) {
    RF_SCRATCH(scratch);
    const char *id = name_by_id(&scratch, kind, identity);
    rf_sighting *known = id ? rf_map_get(&survey->objects, id) : NULL;
    return known || rf_blank(identity->key) ? known : rf_map_get(&survey->objects, identity->key);
}

static void remember(rf_survey *survey, rf_sighting *object) {
    const char *id = name_by_id(survey->arena, object->subject->rules.kind, &object->identity);
    if (id)
        rf_map_put(&survey->objects, id, object);
    if (!rf_blank(object->identity.key))
        rf_map_put(&survey->objects, object->identity.key, object);
}

rf_sighting *rf_object_add(rf_survey *survey, const rf_sighting *object) {
    rf_sighting *added = rf_memdup(survey->arena, object, sizeof *object);
    added->next = added->subject->first;
    added->subject->first = added;
    remember(survey, added);
    return added;
}

// Only a resource's current object can be referred to, so the others aren't among their kind's.
static void note_resource(rf_survey *survey, rf_subject *subject, const rf_resource *resource) {
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        rf_sighting held = {
            .subject = subject, .seen_as = RF_SEEN_HELD, .identity = object->identity};
        held.resource = object->standing == RF_CURRENT ? resource : NULL;
        if (held.resource)
            rf_object_add(survey, &held);
        else if (!rf_object_known(survey, subject->rules.kind, &held.identity))
            remember(survey, rf_memdup(survey->arena, &held, sizeof held));
    }
}

void rf_note_held_objects(rf_survey *survey) {
    const rf_state *state = survey->terms.state;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *resource = state->resources[i];
        const rf_kind *kind = rf_kind_of_key(survey->terms.catalog, resource->key);
        if (rf_exists(resource) && kind && !kind->local && !rf_is_cluster_kind(kind))
            note_resource(survey, rf_subject_of(survey, kind), resource);
    }
}

const rf_value *rf_shown(rf_survey *survey, rf_sighting *object) {
    if (object->resource && !object->fields) {
        object->fields = rf_at_provider(survey->arena, object->resource);
        object->inputs = rf_recorded_inputs(survey->arena, rf_current(object->resource));
    }
    return object->fields;
}

const rf_value *rf_value_in(rf_survey *survey, rf_sighting *object, const char *path) {
    if (!path || rf_eq(path, RF_ID_INPUT))
        return rf_blank(object->identity.id) ? NULL : rf_string(survey->arena, object->identity.id);
    const rf_value *value = rf_at(rf_shown(survey, object), path);
    value = value ? value : rf_at(object->inputs, path);
    return value || !rf_eq(path, "id") ? value : rf_value_in(survey, object, NULL);
}

const char *rf_object_words(rf_survey *survey, const rf_sighting *object) {
    if (object->stated)
        return object->stated->address;
    const char *id = object->identity.id;
    if (rf_blank(id) && object->parent)
        id = rf_format(survey->arena, "of %s", object->parent->identity.id);
    return rf_format(survey->arena, "%s %s", object->subject->rules.kind->name,
                     rf_blank(id) ? object->identity.locator : id);
}
