// CEL's functions of lists and sets.
#include "engine/cel/functions.h"

enum { SUPERSET, SAME_SET, OVERLAP };
enum { IS_SORTED = 0, LEAST = -1, GREATEST = 1 };

static const cel_value *item_at(const cel_value *list, size_t index) {
    return list->entries[index].value;
}

// Whether two items of a list that is a set or a map stand for the same entry.
static bool is_same_entry(cel_run *run, const rf_value *keys, const cel_value *a,
                          const cel_value *b) {
    if (!keys || a->kind != CEL_OBJECT || b->kind != CEL_OBJECT)
        return rf_cel_is(rf_cel_equal(run, a, b), true);
    RF_EACH(name, keys) {
        const cel_value *key = rf_cel_string(run, rf_text_of(run->arena, name->value));
        const cel_value *own = rf_cel_lookup(run, a, key), *other = rf_cel_lookup(run, b, key);
        if (own && other ? !rf_cel_is(rf_cel_equal(run, own, other), true) : own != other)
            return false;
    }
    return true;
}

// In a list that is a set or a map, an item of the second list replaces its like in the first.
static const cel_value *concatenate(const cel_call *call) {
    const char *type = rf_get_str(call->a->schema, "x-kubernetes-list-type");
    const rf_value *keys = rf_get(call->a->schema, "x-kubernetes-list-map-keys");
    bool merges = rf_eq(type, "set") || rf_eq(type, "map");
    cel_value *both = rf_cel_new(call->run, CEL_LIST);
    both->schema = call->a->schema;
    for (size_t i = 0; i < call->a->count; i++)
        rf_cel_add(call->run, both, NULL, item_at(call->a, i));
    for (size_t i = 0; i < call->b->count && rf_cel_spend(call->run, 0); i++) {
        const cel_value *item = item_at(call->b, i);
        size_t at = merges ? 0 : both->count;
        while (at < both->count && !is_same_entry(call->run, keys, item_at(both, at), item))
            at++;
        if (at < both->count)
            both->entries[at].value = item;
        else
            rf_cel_add(call->run, both, NULL, item);
    }
    return both;
}

static const cel_value *scan_order(const cel_call *call) {
    const cel_value *best = NULL;
    rf_cel_spend(call->run, call->a->count);
    for (size_t i = 0; i < call->a->count; i++) {
        const cel_value *item = item_at(call->a, i);
        int order = 0;
        if (rf_cel_is_fault(item))
            return rf_cel_passed_on(call->run, item);
        if (!rf_cel_spend(call->run, item->text.size / 100) ||
            (!rf_cel_order(item, best ? best : item, &order) && item->kind != CEL_DOUBLE))
            return rf_cel_error(call->run, "the list's items have no order");
        if (call->variant == IS_SORTED && order < 0)
            return rf_cel_bool(false);
        if (!best || call->variant == IS_SORTED || (order && (order < 0) == (call->variant < 0)))
            best = item;
    }
    if (call->variant == IS_SORTED)
        return rf_cel_bool(true);
    return best ? best : rf_cel_error(call->run, "an empty list has no min() or max()");
}

static const cel_value *sum(const cel_call *call) {
    cel_overloads plus = rf_cel_overloads("+");
    cel_kind declared = rf_cel_kind_of(rf_get(call->a->schema, "items"));
    cel_kind kind = call->a->count ? item_at(call->a, 0)->kind : declared;
    bool adds = kind == CEL_UINT || kind == CEL_DOUBLE || kind == CEL_DURATION;
    const cel_value *total = rf_cel_new(call->run, adds ? kind : CEL_INT);
    for (size_t i = 0; i < call->a->count && !rf_cel_is_fault(total); i++) {
        const cel_value *pair[CEL_MOST_ARGUMENTS] = {total, item_at(call->a, i)};
        total = rf_cel_is_fault(pair[1]) ? rf_cel_passed_on(call->run, pair[1])
                                         : rf_cel_call(call->run, &plus, false, pair);
    }
    rf_cel_spend(call->run, call->a->count);
    return total;
}

static const cel_value *index_of(const cel_call *call) {
    for (size_t i = 0; i < call->a->count && rf_cel_spend(call->run, 0); i++) {
        size_t at = call->variant ? call->a->count - 1 - i : i;
        const cel_value *same = rf_cel_equal(call->run, item_at(call->a, at), call->b);
        if (!rf_cel_is(same, false))
            return rf_cel_is_fault(same) ? same : rf_cel_whole(call->run, CEL_INT, at);
    }
    return rf_cel_whole(call->run, CEL_INT, -1);
}

// Whether `list` has every one of `items`, or if `any` is true, at least one.
static const cel_value *has_items(cel_run *run, const cel_value *list, const cel_value *items,
                                  bool any) {
    const cel_value *result = rf_cel_bool(!any);
    for (size_t i = 0; i < items->count && !rf_cel_is(result, any) && rf_cel_spend(run, 1); i++)
        result = rf_cel_either(run, any, result, rf_cel_contains(run, list, item_at(items, i)));
    return result;
}

static const cel_value *relate_sets(const cel_call *call) {
    const cel_value *result = has_items(call->run, call->a, call->b, call->variant == OVERLAP);
    if (call->variant != SAME_SET)
        return result;
    return rf_cel_either(call->run, false, result, has_items(call->run, call->b, call->a, false));
}

const cel_function rf_cel_list_functions[] = {
    {"+", "lAlA:lA", concatenate, 0},
    {"isSorted", ".lA:b", scan_order, IS_SORTED},
    {"min", ".lA:A", scan_order, LEAST},
    {"max", ".lA:A", scan_order, GREATEST},
    {"sum", ".li:i .lu:u .ld:d .le:e", sum, 0},
    {"indexOf", ".lAA:i", index_of, false},
    {"lastIndexOf", ".lAA:i", index_of, true},
    {"sets.contains", "lAlA:b", relate_sets, SUPERSET},
    {"sets.equivalent", "lAlA:b", relate_sets, SAME_SET},
    {"sets.intersects", "lAlA:b", relate_sets, OVERLAP},
    {0},
};
