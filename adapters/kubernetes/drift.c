// Walks a stated value, the live one and their managers' field sets side by side. In a set,
// "f:NAME" is a member, "k:JSON" a list item with these keys, "v:JSON" an item of a set, and {} a
// whole value.
#include "adapters/kubernetes/drift.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    rf_value *paths;
    bool is_tracked; // the server keeps managedFields, as not every aggregated API does
} walk;

typedef struct {
    const char *path;
    const rf_value *stated, *live;
    const rf_value *own, *others; // the field sets here; NULL where no field is managed
} place;

static void compare(walk *w, place at);

static void report(const walk *w, const char *path) {
    if (rf_count(w->paths) < RF_MOST_DRIFTED_PATHS)
        rf_push(w->arena, w->paths, rf_string(w->arena, path));
}

// Whether the live value has all that is stated. The server leaves most zeros out.
static bool has_values(const rf_value *stated, const rf_value *live) {
    if (rf_is(stated, RF_NULL) || (rf_is_zero(stated) && !live))
        return true;
    if (!live || stated->type != live->type)
        return false;
    if (stated->type == RF_LIST && rf_count(stated) != rf_count(live))
        return false;
    size_t index = 0;
    RF_EACH(each, stated)
        if (!has_values(each->value, each->key ? rf_get(live, each->key) : rf_item(live, index++)))
            return false;
    return stated->type == RF_LIST || stated->type == RF_OBJECT || rf_equal(stated, live);
}

// A manager that has lost all of a map's members may keep the map itself, which looks like having
// the whole value. But then another manager has those members, or they are gone.
static bool is_managed_whole(place at) {
    if (!at.own || rf_count(at.own))
        return false;
    if (rf_count(at.stated) && rf_count(at.others))
        return false;
    RF_EACH(each, at.stated)
        if (each->key ? !rf_is_zero(each->value) && !rf_get(at.live, each->key) : !at.live)
            return false;
    return true;
}

static void compare_members(walk *w, place at) {
    RF_EACH(each, at.stated) {
        const char *name = rf_format(w->arena, "f:%s", each->key);
        const char *format = strpbrk(each->key, ".[") ? "%s[%s]" : *at.path ? "%s.%s" : "%s%s";
        compare(w,
                (place){rf_format(w->arena, format, at.path, each->key), each->value,
                        rf_get(at.live, each->key), rf_get(at.own, name), rf_get(at.others, name)});
    }
}

// A list's items as a field set has them. The members of the first four are named by canonical
// JSON: of an item's keys, or of the item if the list is a set.
typedef struct {
    rf_value *own, *others, *live, *stated;
    rf_value *indexes;    // what index_by has given, by the keys' names
    const rf_value *keys; // any one item's; NULL for a set
} keyed_list;

static rf_value *items_in(rf_arena *arena, const rf_value *set, const rf_value **keys) {
    rf_value *items = rf_object(arena);
    RF_EACH(each, set) {
        bool has_keys = rf_starts(each->key, "k:");
        const rf_value *name =
            has_keys || rf_starts(each->key, "v:") ? rf_json_read(arena, each->key + 2) : NULL;
        if (name)
            rf_add_unsorted(arena, items, rf_json(arena, name), each->value);
        if (has_keys && rf_is(name, RF_OBJECT) && rf_count(name) > rf_count(*keys))
            *keys = name;
    }
    rf_sort_keys(items);
    return items;
}

// The item's members that `sample` has too.
static const rf_value *keys_of(rf_arena *arena, const rf_value *sample, const rf_value *item) {
    rf_value *keys = rf_object(arena);
    RF_EACH(key, sample)
        rf_set(arena, keys, key->key, rf_get(item, key->key));
    return keys;
}

static const char *name_of_item(rf_arena *arena, const keyed_list *list, const rf_value *item) {
    return rf_json(arena, list->keys ? keys_of(arena, list->keys, item) : item);
}

static rf_value *by_name(rf_arena *arena, const keyed_list *list, const rf_value *items) {
    rf_value *named = rf_object(arena);
    RF_EACH(item, items)
        rf_add_unsorted(arena, named, name_of_item(arena, list, item->value), item->value);
    rf_sort_keys(named);
    return named;
}

// The live items that no stated item names in full, by only the keys that `given` has. Where two
// have the same, one that the manager has is chosen.
static const rf_value *index_by(rf_arena *arena, const keyed_list *list, const rf_value *given) {
    rf_value *own = rf_object(arena), *rest = rf_object(arena);
    RF_EACH(item, list->live)
        if (!rf_get(list->stated, item->key))
            rf_add_unsorted(arena, rf_get(list->own, item->key) ? own : rest,
                            rf_json(arena, keys_of(arena, given, item->value)),
                            rf_string(arena, item->key));
    rf_sort_keys(own);
    rf_sort_keys(rest);
    return rf_merge(arena, rest, own);
}

// An item may leave a key to its default, as a port does its protocol. It is then a live item that
// has its other keys. NULL if there is none.
static const char *name_with_defaults(rf_arena *arena, keyed_list *list, const rf_value *item) {
    const rf_value *given = keys_of(arena, list->keys, item);
    rf_buf shape = {.arena = arena};
    RF_EACH(key, given)
        rf_buf_format(&shape, "%s ", key->key);
    if (!rf_get(list->indexes, rf_buf_text(&shape)))
        rf_set(arena, list->indexes, rf_buf_text(&shape), index_by(arena, list, given));
    return rf_get_str(rf_get(list->indexes, rf_buf_text(&shape)), rf_json(arena, given));
}

// False if no field set says how the list's items are told apart.
static bool compare_items(walk *w, place at) {
    rf_arena *arena = w->arena;
    keyed_list list = {.indexes = rf_object(arena)};
    list.own = items_in(arena, at.own, &list.keys);
    list.others = items_in(arena, at.others, &list.keys);
    if (!rf_count(list.own) && !rf_count(list.others))
        return false;
    list.live = by_name(arena, &list, at.live);
    list.stated = by_name(arena, &list, at.stated);
    for (size_t i = 0; i < rf_count(at.stated); i++) {
        const rf_value *item = rf_item(at.stated, i);
        const char *name = name_of_item(arena, &list, item);
        bool is_unknown = list.keys && !rf_get(list.own, name) && !rf_get(list.live, name);
        const char *completed = is_unknown ? name_with_defaults(arena, &list, item) : NULL;
        name = completed ? completed : name;
        compare(w, (place){rf_format(arena, "%s[%zu]", at.path, i), item, rf_get(list.live, name),
                           rf_get(list.own, name), rf_get(list.others, name)});
    }
    return true;
}

// No manager has an empty list of keyed items, so it is intact unless another has the whole list.
static bool is_empty_list_intact(place at) {
    return !rf_count(at.live) || !at.others || rf_count(at.others);
}

static bool has_stated_value(const walk *w, place at) {
    if (rf_is(at.stated, RF_LIST) && !rf_count(at.stated))
        return is_empty_list_intact(at);
    return (at.live || !w->is_tracked) && has_values(at.stated, at.live);
}

static void compare(walk *w, place at) {
    if (rf_is(at.stated, RF_NULL) || is_managed_whole(at))
        return;
    if (rf_is(at.stated, RF_OBJECT) && (rf_is(at.live, RF_OBJECT) || at.own))
        compare_members(w, at);
    else if (!(rf_is(at.stated, RF_LIST) && compare_items(w, at)) && !has_stated_value(w, at))
        report(w, at.path);
}

rf_value *rf_kube_lost_fields(rf_arena *arena, const rf_value *stated, const rf_value *live,
                              const char *manager) {
    const rf_value *entries = rf_at(live, "metadata.managedFields");
    rf_value *without_status = rf_edit(arena, stated);
    rf_set(arena, without_status, "status", NULL);
    place root = {.path = "", .stated = without_status, .live = live};
    RF_EACH(entry, entries) {
        const rf_value *fields = rf_get(entry->value, "fieldsV1");
        if (rf_eq(rf_get_str(entry->value, "manager"), manager) &&
            rf_eq(rf_get_str(entry->value, "operation"), "Apply") &&
            !rf_get(entry->value, "subresource"))
            root.own = fields;
        else if (rf_is(fields, RF_OBJECT))
            root.others = rf_merge(arena, root.others, fields);
    }
    walk w = {arena, rf_list(arena), rf_count(entries) > 0};
    compare_members(&w, root);
    return w.paths;
}
