// Keeps an update from undoing what another resource of the log has set.
#include "engine/decide/rules.h"

#include "engine/resolve/holders.h"
#include "engine/resolve/key_locks.h"
#include "engine/spec/identity.h"
#include "engine/spec/policy.h"
#include "refold/meaning.h"

// Holds a change to a list if it would write an item that another resource manages. For example, a
// RolePolicy manages one of a Role's inline policies.
static RF_RULE hold_for_item_holder(rf_decider *d, const rf_field *list, const rf_value *change) {
    RF_EACH(holder, rf_get(d->wanted.holders, list->name)) {
        const rf_value *want = rf_item_named(rf_get(change, "to"), holder->key);
        const rf_value *have = rf_item_named(rf_get(change, "from"), holder->key);
        if (!want || (have && rf_satisfies(d->arena, list->element, want, have)))
            continue;
        const char *key = rf_str(holder->value);
        rf_await(d, key);
        return rf_hold_on(d, key, RF_PHASE_STUCK, RF_CAUSE_OWNED_HERE,
                          "%s lists %s, which %s owns; take it out of the list, or delete that "
                          "resource",
                          list->name, holder->key, rf_label(d, key));
    }
    // Another resource may have locked one of the observed items, in a partition that this worker
    // hasn't caught up with.
    return rf_count(rf_get(change, "from")) ? rf_wait_for_barrier(d) : RF_GO_ON;
}

// Holds a change to a field that another resource sets, as a QueuePolicy sets a Queue's policy.
static RF_RULE hold_for_setter(rf_decider *d, const rf_field *field, const rf_value *change) {
    const char *key = rf_get_str(d->wanted.holders, field->name);
    if (!key) // its lock may be in a partition that this worker hasn't caught up with
        return rf_is_zero(rf_get(change, "from")) ? RF_GO_ON : rf_wait_for_barrier(d);
    rf_await(d, key);
    return rf_hold_on(d, key, RF_PHASE_STUCK, RF_CAUSE_OWNED_HERE,
                      "%s is set by %s; take the field out, or delete that resource", field->name,
                      rf_label(d, key));
}

// The resource that manages an existing object of this kind, beside the decider's own, or NULL.
// `parts` are the values of its natural key, in order. A resource that still waits to make its
// object doesn't count, since the change may be what it waits for.
static const rf_resource *manager_of(const rf_decider *d, const char *kind_name,
                                     const rf_value *parts) {
    const rf_kind *kind = rf_kind_of_reference(d->view->catalog, d->kind, kind_name);
    const rf_object_state *own = rf_current(d->resource);
    if (!kind || !own || rf_count(parts) != rf_count(kind->key))
        return NULL;
    rf_value *values = rf_object(d->arena);
    for (size_t i = 0; i < rf_count(parts); i++)
        rf_set(d->arena, values, rf_str(rf_item(kind->key, i)), rf_item(parts, i));
    rf_identity identity =
        rf_identity_of(d->arena, kind, own->identity.account, own->identity.region, values);
    const rf_lock_request *lock = rf_key_lock_holder(d->view->state, identity.key);
    const rf_resource *other = lock ? rf_resource_find(d->view->state, lock->resource) : NULL;
    const rf_object_state *object = other && !other->deleting ? rf_current(other) : NULL;
    bool manages =
        object && object->origin != RF_BY_WATCHING && object->observation.presence != RF_ABSENT;
    return manages ? other : NULL;
}

static RF_RULE hold_for_manager(rf_decider *d, const rf_resource *manager, const char *what) {
    if (!manager)
        return RF_GO_ON;
    rf_await(d, manager->key);
    return rf_hold_on(d, manager->key, RF_PHASE_STUCK, RF_CAUSE_OWNED_HERE,
                      "%s would undo %s; take it out, or delete that resource", what,
                      rf_label(d, manager->key));
}

static RF_RULE hold_for_link(rf_decider *d, const rf_field *field) {
    const rf_object_state *own = rf_current(d->resource);
    const rf_value *observed = own ? rf_json_read(d->arena, own->observation.fields) : NULL;
    rf_value *parts = rf_list(d->arena);
    RF_EACH(member, field->link_key)
        rf_push(d->arena, parts, rf_get(observed, rf_str(member->value)));
    return hold_for_manager(d, manager_of(d, field->linked_by, parts), field->name);
}

// Any of EC2's objects may have single tags that are resources of their own.
static RF_RULE hold_for_tag(rf_decider *d, const rf_value *change) {
    const rf_object_state *own = rf_current(d->resource);
    RF_EACH(tag, own && rf_eq(d->kind->service, "ec2") ? rf_get(change, "to") : NULL) {
        rf_value *parts = rf_list(d->arena);
        rf_push(d->arena, parts, rf_string(d->arena, own->identity.id));
        rf_push(d->arena, parts, rf_string(d->arena, tag->key));
        RF_TRY(hold_for_manager(d, manager_of(d, "ec2.Tag", parts),
                                rf_format(d->arena, "the tag %s", tag->key)));
    }
    return RF_GO_ON;
}

// `values` is a string or a list of strings.
static bool has_value(const rf_value *values, const char *value) {
    return rf_is(values, RF_LIST) ? rf_has_str(values, value) : rf_eq(rf_str(values), value);
}

// Whether the other resource's object has the value, and its manifest still asks for it. The other
// fields of the same update must match too: two addresses may be attached to one interface if each
// names another private address on it.
static bool keeps_value(const rf_decider *d, const rf_resource *other, const rf_field *field,
                        const char *value) {
    RF_SCRATCH(scratch);
    const rf_object_state *object = rf_current(other);
    if (!object || other->deleting || object->origin == RF_BY_WATCHING ||
        object->observation.presence == RF_ABSENT ||
        !has_value(rf_get(rf_json_read(&scratch, object->observation.fields), field->name), value))
        return false;
    rf_spec spec = rf_spec_in_force(&scratch, d->view->state, d->view->catalog, other);
    rf_resolution wanted = rf_resolve(&scratch, d->view, other, &spec);
    const rf_value *inputs = wanted.waiting ? rf_recorded_inputs(&scratch, object) : wanted.inputs;
    RF_EACH_FIELD(each, d->kind)
        if (each != field && rf_eq(each->update, field->update) &&
            !rf_means_same(&scratch, each, rf_get(inputs, each->name),
                           rf_get(d->wanted.inputs, each->name)))
            return false;
    return has_value(rf_get(inputs, field->name), value);
}

// Another resource of the same kind that has this value in an exclusive field and still wants it,
// or NULL.
static const rf_resource *value_holder(const rf_decider *d, const rf_field *field,
                                       const char *value) {
    const rf_state *state = d->view->state;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *other = state->resources[i];
        bool same_kind =
            rf_starts(other->key, d->kind->id) || rf_starts(other->key, d->kind->namespaced_id);
        if (same_kind && other != d->resource && keeps_value(d, other, field, value))
            return other;
    }
    return NULL;
}

static RF_RULE hold_if_value_taken(rf_decider *d, const rf_field *field, const rf_value *change,
                                   const char *value) {
    bool is_new = !rf_blank(value) && !has_value(rf_get(change, "from"), value);
    const rf_resource *holder = is_new ? value_holder(d, field, value) : NULL;
    if (!holder)
        return RF_GO_ON;
    rf_await(d, holder->key);
    return rf_hold_on(d, holder->key, RF_PHASE_STUCK, RF_CAUSE_OWNED_HERE,
                      "%s: %s has %s, and only one can; take it out of one of the two", field->name,
                      rf_label(d, holder->key), value);
}

static RF_RULE hold_for_value_holder(rf_decider *d, const rf_field *field, const rf_value *change) {
    const rf_value *to = rf_get(change, "to");
    if (!rf_is(to, RF_LIST))
        return hold_if_value_taken(d, field, change, rf_str(to));
    RF_EACH(item, to)
        RF_TRY(hold_if_value_taken(d, field, change, rf_str(item->value)));
    return RF_GO_ON;
}

RF_RULE rf_hold_for_rival(rf_decider *d, const rf_diff *diff) {
    RF_EACH(change, diff->changes) {
        const rf_field *field = rf_field_named(&d->kind->for_provider, change->key);
        if (field->others_add)
            RF_TRY(hold_for_item_holder(d, field, change->value));
        if (field->set_by)
            RF_TRY(hold_for_setter(d, field, change->value));
        if (field->linked_by)
            RF_TRY(hold_for_link(d, field));
        if (field->meaning == RF_MEANS_TAGS)
            RF_TRY(hold_for_tag(d, change->value));
        if (field->exclusive)
            RF_TRY(hold_for_value_holder(d, field, change->value));
    }
    return RF_GO_ON;
}
