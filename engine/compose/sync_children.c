// Creates and updates a composite's children, so that they match its rendering.
#include "engine/compose/composer.h"

#include "engine/spec/lineage.h"
#include "engine/state/copies.h"

// A composite that was exported from Crossplane lists its children in resourceRefs, and an exported
// claim names its composite in resourceRef. The step waits until the listed resources have been
// applied, or it would create each a second time.
static bool check_named_children_exist(rf_composer *c) {
    rf_value *refs = rf_list(c->arena);
    RF_EACH(ref,
            c->parent.kind->claim ? NULL : rf_composite_setting(c->parent.manifest, "resourceRefs"))
        rf_push(c->arena, refs, ref->value);
    rf_push(c->arena, refs,
            c->parent.kind->claim ? rf_composite_setting(c->parent.manifest, "resourceRef") : NULL);
    RF_EACH(ref, refs) {
        const char *version = rf_get_str(ref->value, "apiVersion"),
                   *name = rf_get_str(ref->value, "name");
        const rf_kind *kind =
            rf_kind_of_manifest(c->view->catalog, version, rf_get_str(ref->value, "kind"));
        const char *namespace = rf_get_str(ref->value, "namespace");
        namespace = namespace ? namespace : rf_str(rf_at(c->parent.manifest, "metadata.namespace"));
        bool namespaced =
            kind && (kind->scope == RF_SCOPE_UNKNOWN || rf_is_namespaced(kind, version));
        const char *key = kind && name
                              ? rf_resource_key(c->arena, kind, namespaced ? namespace : NULL, name)
                              : NULL;
        if (!key || rf_was_applied(rf_resource_find(c->view->state, key)))
            continue;
        return rf_compose_hold(c, key, true, RF_CAUSE_SOURCE_MISSING,
                               "its spec names %s, which doesn't exist; apply that too, or remove "
                               "the entry to make a new one",
                               rf_compose_label(c, key));
    }
    return true;
}

// Checks that no other resource has a new child's key. With --adopt, the composite may take over
// such a resource if it has no owner.
static bool check_name_is_free(rf_composer *c, const rf_child *child) {
    const rf_resource *holder = child->observed || child->incomplete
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
    return child && !rf_is_at_rest(child) && !rf_lasting_problem(child);
}

// Whether the child is missing a value from the entry `name`, directly or through other siblings.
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

// Detects a deadlock: no child can go on by itself, and some child is held because it refers to a
// kind of resource that the composite has yet to create. For example, a Subnet selects a VPC, and
// the VPC's entry is still waiting to be created.
static bool awaits_uncreated_sibling(const rf_composer *c) {
    const rf_child *all = c->rendering.children, *end = all + c->rendering.count;
    bool needs = false;
    for (const rf_child *child = all; child < end; child++) {
        const rf_resource *held = rf_resource_of(c, child);
        if (is_under_way(held) && !held->hold)
            return false;
        bool waits = held && held->hold && !held->hold->needs_person && rf_lasting_problem(held);
        const rf_kind *lacked =
            waits ? rf_kind_of_key(c->view->catalog, held->hold->subject) : NULL;
        for (const rf_child *other = all; lacked && other < end; other++)
            needs |= !other->observed && !other->incomplete && other->manifest.kind == lacked;
    }
    return needs;
}

// Whether the child should wait for a sibling's value. If the patch is optional, the child could be
// created without the value, but would have to be changed a moment later. If the child and the
// sibling may be waiting for each other, the child goes ahead without the value.
static bool should_wait(const rf_composer *c, const rf_child *child) {
    RF_EACH(name, child->sources) {
        const rf_child *sibling = rf_child_named(c, name->key);
        const rf_resource *source = rf_resource_of(c, sibling);
        if (!rf_true(name->value) || rf_is_at_rest(source))
            continue;
        if (!source ? !waits_for(c, sibling, child->name, rf_object(c->arena))
            : child->observed
                ? is_under_way(source)
                : !source->hold || source->hold->needs_person || !awaits_uncreated_sibling(c))
            return true;
    }
    return false;
}

// Whether to call off a child's deletion. If a person deleted the child directly, the deletion
// finishes and the composite then creates the child again. Applying the composite in the meantime
// calls that deletion off.
static bool should_reinstate(const rf_composer *c, const rf_resource *child) {
    return rf_is_leaving(child) && (child->side_effect || child->source < c->resource->source ||
                                    rf_owes_request_to(c, child));
}

static void maintain_child(rf_composer *c, const rf_child *child) {
    rf_family_member *member = rf_member_of(c, child);
    const rf_resource *old = member ? member->resource : NULL;
    bool goes = old && rf_is_leaving(old);
    if ((goes && !should_reinstate(c, old)) || rf_may_be_a_rename(c, child))
        return;
    bool differs = !old || child->incomplete || rf_differs(c, member, child);
    if (!child->incomplete && !should_wait(c, child)) {
        if (differs || goes || rf_owes_request_to(c, old))
            rf_request_child(c, member, child);
    } else if (goes) {
        rf_request_unchanged(c, member);
    } else {
        c->holds_back_change |= old && differs;
    }
}

void rf_maintain_family(rf_composer *c) {
    if (!rf_render_family(c) || !rf_ensure_uses_recorded(c) || !rf_ensure_revision_recorded(c) ||
        !check_named_children_exist(c))
        return;
    RF_EACH_CHILD(child, &c->rendering)
        if (!check_name_is_free(c, child))
            return;
    if (!rf_check_size(c))
        return;
    if (!rf_check_policies_kept(c) || !rf_check_values_of_0_1(c)) {
        rf_record_progress(c);
        return;
    }
    RF_EACH_CHILD(child, &c->rendering)
        maintain_child(c, child);
    if (!c->parent.kind->claim)
        rf_remove_dropped(c);
    if (!c->requests.size)
        rf_record_status(c);
}
