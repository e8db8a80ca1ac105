// Keeps a composite's children as it renders them.
#include "engine/compose/composer.h"

#include "engine/spec/lineage.h"

// Crossplane lists what it composed. To render without those would make each a second time.
static bool has_what_it_names(rf_composer *c) {
    rf_value *refs = rf_list(c->arena);
    RF_EACH(ref, c->parent.kind->claim ? NULL : rf_setting(c->parent.manifest, "resourceRefs"))
        rf_push(c->arena, refs, ref->value);
    rf_push(c->arena, refs,
            c->parent.kind->claim ? rf_setting(c->parent.manifest, "resourceRef") : NULL);
    RF_EACH(ref, refs) {
        const char *version = rf_get_str(ref->value, "apiVersion"),
                   *name = rf_get_str(ref->value, "name");
        const rf_kind *kind =
            rf_kind_of_manifest(c->view->catalog, version, rf_get_str(ref->value, "kind"));
        const char *namespace = rf_get_str(ref->value, "namespace");
        namespace = namespace ? namespace : rf_str(rf_at(c->parent.manifest, "metadata.namespace"));
        const char *key =
            kind && name ? rf_resource_key(c->arena, kind,
                                           rf_is_namespaced(kind, version) ? namespace : NULL, name)
                         : NULL;
        if (!key || rf_resource_find(c->view->state, key))
            continue;
        return rf_compose_hold(c, key, true, RF_CAUSE_SOURCE_MISSING,
                               "its spec names %s, which doesn't exist; apply that too, or remove "
                               "the entry to make a new one",
                               rf_compose_label(c, key));
    }
    return true;
}

static bool has_free_name(rf_composer *c, const rf_child *child) {
    const rf_resource *holder = child->observed || child->lacks
                                    ? NULL
                                    : rf_resource_find(c->view->state, child->manifest.key);
    if (!holder || !rf_exists(holder))
        return true;
    const rf_value *manifest = rf_json_read(c->arena, holder->manifest);
    const char *parent = rf_parent_key(c->arena, c->view->catalog, manifest);
    bool owned = parent || rf_controlling_owner(manifest);
    const rf_family_member *member = rf_member_named(c, holder->key);
    rf_compose_await(c, holder->key);
    if (rf_eq(parent, c->resource->key) ||
        (!owned && !holder->deleting && rf_is_adopting(c->arena, c->resource)))
        return !member || !member->wanted ||
               rf_compose_hold(c, holder->key, true, RF_CAUSE_RENDER_FAILED,
                               "two of its resources are named %s; rename one",
                               rf_compose_label(c, holder->key));
    if (holder->deleting)
        return rf_compose_hold(c, holder->key, false, RF_CAUSE_SOURCE_DELETING,
                               "%s is being deleted", rf_compose_label(c, holder->key));
    return rf_compose_hold(c, holder->key, true, RF_CAUSE_OWNED_HERE,
                           "resource %s would be %s, which %s", child->name,
                           rf_compose_label(c, holder->key),
                           owned ? "has another owner; choose another name"
                                 : "exists already; to take it over, apply with --adopt");
}

static bool is_under_way(const rf_resource *child) {
    return child && !rf_is_at_rest(child) && !rf_trouble_of(child);
}

// Whether the child lacks a value from the one with that name, by any way round.
static bool waits_for(const rf_composer *c, const rf_child *child, const char *name,
                      rf_value *seen) {
    RF_EACH(source, child->sources) {
        if (!rf_true(source->value) || rf_get(seen, source->key))
            continue;
        rf_set(c->arena, seen, source->key, rf_null());
        if (rf_eq(source->key, name) || waits_for(c, rf_child_named(c, source->key), name, seen))
            return true;
    }
    return false;
}

// Whether a reference of some child is held for want of a kind that a waiting sibling would be.
static bool needs_the_unborn(const rf_composer *c) {
    const rf_child *all = c->rendering.children, *end = all + c->rendering.count;
    bool needs = false;
    for (const rf_child *child = all; child < end; child++) {
        const rf_resource *held = rf_resource_of(c, child);
        if (is_under_way(held) && !held->hold)
            return false;
        bool waits = held && held->hold && !held->hold->needs_person && rf_trouble_of(held);
        const rf_kind *lacked =
            waits ? rf_kind_of_key(c->view->catalog, held->hold->subject) : NULL;
        for (const rf_child *other = all; lacked && other < end; other++)
            needs |= !other->observed && !other->lacks && other->manifest.kind == lacked;
    }
    return needs;
}

// An optional patch would let it start without a sibling's value, and be changed a moment later.
// So it waits, unless that sibling may be waiting for it in turn.
static bool should_wait(const rf_composer *c, const rf_child *child) {
    RF_EACH(name, child->sources) {
        const rf_child *sibling = rf_child_named(c, name->key);
        const rf_resource *source = rf_resource_of(c, sibling);
        if (!rf_true(name->value) || rf_is_at_rest(source))
            continue;
        if (!source           ? !waits_for(c, sibling, child->name, rf_object(c->arena))
            : child->observed ? is_under_way(source)
                              : !source->hold || source->hold->needs_person || !needs_the_unborn(c))
            return true;
    }
    return false;
}

// A child that a person deleted goes, and is made again, unless they apply the composite meanwhile.
static bool should_reinstate(const rf_composer *c, const rf_resource *child) {
    return rf_is_leaving(child) &&
           (child->side_effect || child->source < c->resource->source || rf_has_news_for(c, child));
}

static void maintain_child(rf_composer *c, const rf_child *child) {
    rf_family_member *member = rf_member_of(c, child);
    const rf_resource *old = member ? member->resource : NULL;
    bool goes = old && rf_is_leaving(old);
    if ((goes && !should_reinstate(c, old)) || rf_may_be_a_rename(c, child))
        return;
    bool differs = !old || child->lacks || rf_differs(c, member, child);
    if (!child->lacks && !should_wait(c, child)) {
        if (differs || goes || rf_has_news_for(c, old))
            rf_request_child(c, member, child);
    } else if (goes) {
        rf_request_as_it_is(c, member);
    } else {
        c->lags |= old && differs;
    }
}

void rf_maintain_family(rf_composer *c) {
    if (!rf_render_family(c) || !rf_has_recorded_uses(c) || !has_what_it_names(c))
        return;
    RF_EACH_CHILD(child, &c->rendering)
        if (!has_free_name(c, child))
            return;
    if (!rf_has_room_to_grow(c))
        return;
    if (!rf_keeps_policies(c) || !rf_keeps_values_of_0_1(c)) {
        rf_record_progress(c);
        return;
    }
    RF_EACH_CHILD(child, &c->rendering)
        maintain_child(c, child);
    if (!c->parent.kind->claim)
        rf_remove_dropped(c);
    if (!c->requests.size)
        rf_record_standing(c);
}
