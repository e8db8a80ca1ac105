// Matches the users that the cloud reports for an object against the resources that refold manages.
#include "engine/harm/users.h"

#include "engine/resolve/recorded.h"
#include "engine/spec/policy.h"

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    rf_map seen;
} search;

// An attachment may name several things, as a user's membership names its groups. The lists of
// other kinds, such as an instance's security groups, only say what the object uses.
static void add_texts(search *s, const rf_kind *kind, const char *json, rf_map *names) {
    bool is_attachment = kind->disposable && kind->tagging == RF_TAGS_NEVER;
    RF_EACH(member, rf_json_read(s->arena, json)) {
        if (rf_str(member->value))
            rf_map_put(names, rf_str(member->value), s);
        RF_EACH(item, is_attachment ? member->value : NULL)
            if (rf_str(item->value))
                rf_map_put(names, rf_str(item->value), s);
    }
}

// Adds the names by which the cloud may report the resource and its direct and indirect users. For
// a user (depth > 0), its input values count as names too, because the cloud reports an attachment
// by the role or policy that it names.
static void gather_names(search *s, const rf_resource *resource, rf_map *names, int depth) {
    const rf_kind *kind = rf_kind_of_key(s->view->catalog, resource->key);
    if (!kind || depth == RF_DEEPEST_CHAIN || rf_map_put(&s->seen, resource->key, (void *)resource))
        return;
    if (depth)
        rf_map_put(names, rf_format(s->arena, "service %s", kind->service), s);
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        rf_map_put(names, object->identity.id, s);
        // The user's locator may name something that its delete restores, such as a VPC's original
        // main route table. Its observation names what the cloud created for it, such as a NAT
        // gateway's network interface.
        const char *texts[] = {rf_recorded_text(object), object->identity.locator,
                               object->observation.fields};
        for (size_t i = 0; depth && i < RF_COUNT(texts); i++)
            add_texts(s, kind, texts[i], names);
    }
    rf_users users = rf_possible_users(s->arena, s->view, resource);
    for (size_t i = 0; i < users.count; i++)
        if (rf_blocks_deletion_of(s->arena, s->view, users.items[i], resource))
            gather_names(s, users.items[i], names, depth + 1);
}

static const char *first_unnamed(const search *s, const rf_resource *resource,
                                 const rf_value *users, const rf_map *names) {
    bool is_asked_for = resource->deleting && !resource->side_effect;
    RF_EACH(user, users) {
        const char *id = rf_get_str(user->value, "id"),
                   *service = rf_get_str(user->value, "service");
        const char *alias = rf_get_str(user->value, "alias");
        bool managed = (!rf_blank(id) && rf_map_get(names, id)) ||
                       (alias && rf_map_get(names, alias)) ||
                       (service && rf_map_get(names, rf_format(s->arena, "service %s", service)));
        if (!managed && !(is_asked_for && rf_true(rf_get(user->value, "idle"))))
            return rf_get_str(user->value, "what");
    }
    return NULL;
}

// Adds the names of all resources that are being deleted. They may use the object with no use on
// record: through a composite, or as a NAT gateway uses its VPC's internet gateway. Their inputs
// count only if the same request deletes them.
static void gather_leaving_names(search *s, const rf_resource *resource, rf_map *names) {
    const rf_state *state = s->view->state;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *other = state->resources[i];
        if (rf_is_leaving(other) && other->objects &&
            rf_kind_of_key(s->view->catalog, other->key) &&
            rf_spec_in_force(s->arena, state, s->view->catalog, other).may_delete)
            gather_names(s, other, names, rf_eq(other->request_id, resource->request_id));
    }
}

const char *rf_unmanaged_user(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                              const rf_resource *heir, const rf_value *users) {
    search s = {.arena = arena, .view = view};
    rf_map names = {0};
    if (rf_count(users))
        gather_names(&s, resource, &names, 0);
    rf_users staying = heir ? rf_possible_users(arena, view, heir) : (rf_users){0};
    for (size_t i = 0; i < staying.count; i++)
        gather_names(&s, staying.items[i], &names, 0);
    if (first_unnamed(&s, resource, users, &names))
        gather_leaving_names(&s, resource, &names);
    const char *foreign = first_unnamed(&s, resource, users, &names);
    rf_map_free(&names);
    rf_map_free(&s.seen);
    return foreign;
}
