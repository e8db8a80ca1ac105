// Puts references in place of the ids that name a managed or a discovered object.
#include "engine/discover/surveyor.h"

#include <string.h>

typedef struct {
    rf_survey *survey;
    rf_sighting *object;
} linker;

// NULL if the object has no resource that this one may refer to.
static const char *resource_name(rf_survey *survey, rf_sighting *target) {
    if (target->name) {
        rf_link_object(survey, target);
        // Resources that referred to each other in a circle would all wait.
        return target->linking == RF_LINKED ? target->name : NULL;
    }
    if (!target->resource || target->resource->deleting)
        return NULL;
    const char *name = strrchr(target->resource->key, '/') + 1;
    const char *key =
        rf_resource_key(survey->arena, target->subject->rules.kind, survey->terms.namespace, name);
    return rf_eq(key, target->resource->key) ? name : NULL;
}

static const rf_value *reference_to(const linker *l, const rf_field *field, const rf_value *value) {
    rf_arena *arena = l->survey->arena;
    rf_sighting *target = rf_referent(l->survey, l->object, field, value);
    const char *name = target ? resource_name(l->survey, target) : NULL;
    return name ? rf_with(arena, NULL, "name", rf_string(arena, name)) : NULL;
}

// A list has either literals or references, so every item needs a resource.
static const rf_value *references_to(const linker *l, const rf_field *field,
                                     const rf_value *value) {
    if (field->type != RF_FIELD_LIST)
        return reference_to(l, field, value);
    rf_value *references = rf_list(l->survey->arena);
    RF_EACH(item, value)
        rf_push(l->survey->arena, references, reference_to(l, field, item->value));
    return rf_count(value) && rf_count(references) == rf_count(value) ? references : NULL;
}

static const rf_value *linked(const linker *l, const rf_field *block, const char *path,
                              const rf_value *value) {
    rf_arena *arena = l->survey->arena;
    if (!rf_count(value))
        return value;
    if (block->type == RF_FIELD_LIST) {
        rf_value *items = rf_list(arena);
        RF_EACH(item, value)
            rf_push(arena, items, linked(l, block->element, path, item->value));
        return items;
    }
    rf_value *members = rf_edit(arena, value);
    RF_EACH(member, value) {
        const rf_field *field = rf_field_named(block, member->key);
        if (!field)
            continue;
        const char *at = rf_format(arena, "%s%s%s", path, *path ? "." : "", field->name);
        bool refers = field->reference && !rf_has_str(l->object->subject->rules.literal, at);
        const rf_value *references = refers ? references_to(l, field, member->value) : NULL;
        rf_set(arena, members, field->name,
               references ? NULL : linked(l, field, at, member->value));
        if (references)
            rf_set(arena, members, field->reference->ref, references);
    }
    return members;
}

void rf_link_object(rf_survey *survey, rf_sighting *object) {
    if (object->linking != RF_UNLINKED)
        return;
    object->linking = RF_LINKING;
    object->for_provider =
        linked(&(linker){survey, object}, &object->subject->rules.kind->for_provider, "",
               object->for_provider);
    object->linking = RF_LINKED;
}
