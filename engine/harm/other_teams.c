// Compares the ids in a team's manifest with those of the objects that others hold.
#include "engine/harm/other_teams.h"

#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/spec/team.h"

#include <string.h>
#include <strings.h>

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    const rf_resolution *wanted;
    rf_trespass *found;
} search;

bool rf_is_anothers(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                    const rf_resource *owner) {
    const rf_state *state = view->state;
    if (rf_team_has(state, view->catalog, resource->team, owner))
        return false;
    // A Composition may add to the administrators' objects, such as a record to a shared zone. An
    // owner reference proves nothing in a resource that the team wrote, or could write.
    bool is_composed = resource->is_rendered && rf_parent_of(arena, view, resource) &&
                       !rf_team_may_change(state, resource->team, resource->key);
    return !is_composed ||
           rf_is_anothers_namespace(state, resource->team,
                                    rf_home_namespace(arena, state, view->catalog, owner));
}

static bool is_anothers(const search *s, const rf_resource *owner) {
    return rf_is_anothers(s->arena, s->view, s->wanted->resource, owner);
}

static const char *without_host(const char *id) {
    const char *host = strstr(id, "://"), *path = host ? strchr(host + strlen("://"), '/') : NULL;
    return path ? path + 1 : id;
}

// Clouds take an object's name, its ARN or its URL at any host alike, and some ignore case.
static bool names_object(const rf_object_state *object, const char *path, const char *text) {
    const char *id = without_host(object->identity.id);
    size_t size = strlen(text), id_size = strlen(id);
    if (id_size && size >= id_size && strcasecmp(text + size - id_size, id) == 0 &&
        (size == id_size || strchr(":/", text[size - id_size - 1])))
        return true;
    if (!strstr(object->observation.fields, text))
        return false;
    RF_SCRATCH(scratch);
    const rf_value *fields = rf_json_read(&scratch, object->observation.fields);
    return rf_eq(rf_get_str(fields, "arn"), text) || rf_eq(rf_get_str(fields, "name"), text) ||
           (path && rf_eq(rf_str(rf_at(fields, path)), text));
}

static bool is_in_region(const search *s, const rf_kind *kind, const rf_object_state *object) {
    return kind->unique_in != RF_UNIQUE_IN_REGION || rf_blank(s->wanted->region) ||
           rf_blank(object->identity.region) || rf_eq(object->identity.region, s->wanted->region);
}

static void check_owner(search *s, const rf_resource *owner, const rf_kind *kind, const char *field,
                        const char *path, const char *text) {
    for (const rf_object_state *object = owner->objects; object; object = object->next) {
        if (object->origin == RF_BY_WATCHING || object->deleted || !is_in_region(s, kind, object) ||
            !names_object(object, path, text) || !is_anothers(s, owner))
            continue;
        rf_trespass found = {s->found, field, owner, object};
        s->found = rf_memdup(s->arena, &found, sizeof found);
    }
}

static void check_kind(search *s, const rf_kind *kind, const char *field, const char *path,
                       const char *text) {
    const char *scopes[] = {rf_all_namespaces_set(s->arena, kind),
                            rf_resource_key(s->arena, kind, NULL, "")};
    for (size_t i = 0; !rf_blank(text) && i < RF_COUNT(scopes); i++) {
        size_t count = 0;
        const rf_resource **all =
            rf_graph_select(s->view->graph, s->arena, &(rf_query){.scope = scopes[i]}, &count);
        while (count)
            check_owner(s, all[--count], kind, field, path, text);
    }
}

// Whether writing the resource changes the object that the field names, as a rule changes its
// group. A tagged object with a name of its own, like a security group in a VPC, only uses it.
static bool changes_target(const rf_kind *kind, const rf_field *field) {
    if (field->exclusive || rf_eq(kind->stakes.part_of, field->name))
        return true;
    if (!rf_count(kind->key))
        return kind->tagging == RF_TAGS_NEVER && field->immutable && field->required;
    bool stands_alone = kind->tagging != RF_TAGS_NEVER &&
                        (rf_has_str(kind->key, RF_NAME_INPUT) || rf_has_str(kind->key, "name"));
    return !stands_alone && rf_eq(rf_str(rf_item(kind->key, 0)), field->name);
}

// The resource whose object a reference has put in the field, or NULL.
static const rf_resource *source_of(const search *s, const rf_field *field) {
    for (size_t i = 0; field->type != RF_FIELD_LIST && i < s->wanted->uses.count; i++) {
        const rf_use *use = &s->wanted->uses.items[i];
        const rf_resource *source = rf_resource_find(s->view->state, use->resource);
        const rf_object_state *used = rf_object_find(source, use->object);
        if (use->bond != RF_FLOWS && rf_eq(use->field, field->name) && used &&
            used->origin != RF_BY_WATCHING)
            return source;
    }
    return NULL;
}

static void check_field(search *s, const rf_kind *target, const rf_field *field,
                        const rf_value *value) {
    const rf_resource *source = source_of(s, field);
    const char *path = field->reference->path, *text = rf_str(value);
    RF_EACH(item, value)
        check_field(s, target, field, item->value);
    // The usual case, a reference to the team's own object, needs no search.
    if (text && !(source && rf_current(source) && !is_anothers(s, source) &&
                  names_object(rf_current(source), path, text)))
        check_kind(s, target, field->name, path, text);
}

const rf_trespass *rf_trespasses(rf_arena *arena, const rf_view *view, const rf_spec *spec,
                                 const rf_resolution *wanted) {
    const rf_kind *kind = spec->kind;
    if (rf_blank(wanted->resource->team))
        return NULL;
    search s = {arena, view, wanted, NULL};
    const rf_value *inputs = rf_merge(arena, spec->init_provider, wanted->inputs);
    // An object with a natural key has a key lock, which keeps out all but those that observe.
    if (rf_only_watches(spec) || (spec->external_name && !rf_count(kind->key)))
        check_kind(&s, kind, "crossplane.io/external-name", NULL,
                   rf_get_str(inputs, RF_NAME_INPUT));
    RF_EACH_FIELD(field, kind) {
        const rf_kind *target =
            field->reference && changes_target(kind, field)
                ? rf_kind_of_reference(view->catalog, kind, field->reference->to)
                : NULL;
        if (target)
            check_field(&s, target, field, rf_get(inputs, field->name));
    }
    return s.found;
}
