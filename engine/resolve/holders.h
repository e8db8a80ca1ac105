// List items that other resources manage as objects of their own. For example, a RolePolicy manages
// one item of a Role's `inlinePolicy`, and the Role leaves that item alone. Pure.
#ifndef ENGINE_RESOLVE_HOLDERS_H
#define ENGINE_RESOLVE_HOLDERS_H

#include "engine/resolve/view.h"

// {FIELD: {ITEM: the holder's key}}, for the items in the inputs or in the object's last
// observation, and {FIELD: the holder's key} for a field that another resource sets as a whole.
// NULL if there are none.
const rf_value *rf_item_holders(rf_arena *arena, const rf_view *view, const rf_kind *kind,
                                const rf_object_state *object, const rf_value *inputs);

// An item's `name`, or the item itself if it is a string.
const char *rf_item_name(const rf_value *item);
const rf_value *rf_item_named(const rf_value *list, const char *name); // or NULL

// The observed fields without what others hold and the inputs don't give.
const rf_value *rf_without_held_items(rf_arena *arena, const rf_value *observed,
                                      const rf_value *holders, const rf_value *inputs);

#endif
