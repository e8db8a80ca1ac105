// Finds the resources that manage single items of another resource's list.
#include "engine/resolve/holders.h"

#include "engine/resolve/key_locks.h"
#include "engine/spec/identity.h"

const char *rf_item_name(const rf_value *item) {
    return rf_is(item, RF_OBJECT) ? rf_get_str(item, "name") : rf_str(item);
}

const rf_value *rf_item_named(const rf_value *list, const char *name) {
    RF_EACH(item, list)
        if (rf_eq(rf_item_name(item->value), name))
            return item->value;
    return NULL;
}

// The key of the resource that manages the named item, or NULL. The search goes by key locks, not
// by uses, because a RolePolicy need not refer to the Role resource.
static const char *holder_of(rf_arena *arena, const rf_view *view, const rf_kind *adder,
                             const rf_identity *parent, const char *name) {
    rf_value *values = rf_object(arena);
    rf_set_str(arena, values, rf_str(rf_item(adder->key, 0)), parent->id);
    rf_set_str(arena, values, rf_str(rf_item(adder->key, 1)), name);
    rf_identity item = rf_identity_of(arena, adder, parent->account, parent->region, values);
    const rf_lock_request *holder = rf_key_lock_holder(view->state, item.key);
    return holder ? holder->resource : NULL;
}

// The key of the resource that sets the whole of a `setBy` field, or NULL.
static const char *setter_of(rf_arena *arena, const rf_view *view, const rf_kind *kind,
                             const rf_field *field, const rf_object_state *object) {
    const rf_kind *setter = rf_kind_of_reference(view->catalog, kind, field->set_by);
    const rf_identity *parent = &object->identity;
    const char *names[] = {parent->id,
                           rf_get_str(rf_json_read(arena, object->observation.fields), "arn")};
    for (size_t i = 0; setter && rf_count(setter->key) == 1 && i < RF_COUNT(names); i++) {
        rf_value *values = rf_object(arena);
        rf_set_str(arena, values, rf_str(rf_item(setter->key, 0)), names[i]);
        rf_identity setting =
            rf_identity_of(arena, setter, parent->account, parent->region, values);
        const rf_lock_request *holder = rf_key_lock_holder(view->state, setting.key);
        if (holder)
            return holder->resource;
    }
    return NULL;
}

const rf_value *rf_item_holders(rf_arena *arena, const rf_view *view, const rf_kind *kind,
                                const rf_object_state *object, const rf_value *inputs) {
    rf_value *holders = NULL;
    RF_EACH_FIELD(field, kind) {
        const char *setter =
            object && field->set_by ? setter_of(arena, view, kind, field, object) : NULL;
        if (setter)
            holders =
                rf_edit(arena, rf_with(arena, holders, field->name, rf_string(arena, setter)));
        const rf_kind *adder = object && field->others_add
                                   ? rf_kind_of_reference(view->catalog, kind, field->others_add)
                                   : NULL;
        if (!adder || rf_count(adder->key) != 2)
            continue;
        rf_value *held = rf_object(arena);
        const rf_value *sides[] = {inputs, rf_json_read(arena, object->observation.fields)};
        for (size_t i = 0; i < RF_COUNT(sides); i++) {
            RF_EACH(item, rf_get(sides[i], field->name)) {
                const char *name = rf_item_name(item->value);
                if (name)
                    rf_set_str(arena, held, name,
                               holder_of(arena, view, adder, &object->identity, name));
            }
        }
        if (!rf_count(held))
            continue;
        holders = holders ? holders : rf_object(arena);
        rf_set(arena, holders, field->name, held);
    }
    return holders;
}

const rf_value *rf_without_held_items(rf_arena *arena, const rf_value *observed,
                                      const rf_value *holders, const rf_value *inputs) {
    RF_EACH(held, holders) {
        if (!rf_get(observed, held->key))
            continue;
        if (rf_str(held->value)) {
            if (!rf_get(inputs, held->key))
                observed = rf_with(arena, observed, held->key, rf_string(arena, ""));
            continue;
        }
        rf_value *rest = rf_list(arena);
        RF_EACH(item, rf_get(observed, held->key)) {
            const char *name = rf_item_name(item->value);
            if (!name || !rf_get(held->value, name) ||
                rf_item_named(rf_get(inputs, held->key), name))
                rf_push(arena, rest, item->value);
        }
        observed = rf_with(arena, observed, held->key, rest);
    }
    return observed;
}
