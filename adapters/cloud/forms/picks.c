// The form `picks`: named parts of the lists in an item.
//
// EC2, for example, goes on listing the IPv6 blocks that a subnet has given up. With
//
//     picks:
//       Ipv6Blocks: {items: Ipv6CidrBlockAssociationSet, only: {Ipv6CidrBlockState.State:
//       associated}}
//
// a field can read `Ipv6Blocks[0].Ipv6CidrBlock`.
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/selection.h"
#include "refold/meaning.h"

// The entries that a manifest names, such as the parameters that it sets to their defaults.
typedef struct {
    const rf_field *field; // a list of objects; NULL if the pick has no `orNamedIn`
    const rf_field *by;    // their member that holds the name
    const char *at;        // the path of the name in the cloud's entries
} named_entries;

typedef struct {
    const char *name;
    rf_selection selection;
    named_entries named;
    const rf_value *as; // {NAME: source}: the members that each entry gets in place of its own
} pick;

struct rf_picks {
    RF_ARRAY(pick) all;
};

static named_entries parse_named(rf_section *outer) {
    rf_section keys = rf_key_section(outer, "orNamedIn");
    const char *list = rf_key_text(&keys, "field"), *by = rf_key_text(&keys, "by");
    named_entries named = {.at = rf_key_path(&keys, "at")};
    rf_section_end(&keys);
    rf_section_require(&keys, "at");
    named.field = list ? rf_field_named(&keys.reader->kind->for_provider, list) : NULL;
    if (by && named.field && named.field->element)
        named.by = rf_field_named(named.field->element, by);
    rf_section_insist(&keys, !keys.value || named.by, NULL,
                      "expected a list of objects in `field`, and one of their members in `by`");
    return named;
}

static pick parse_pick(rf_section *keys) {
    rf_section_require(keys, "items");
    return (pick){keys->name, rf_selection_parse(keys), parse_named(keys),
                  rf_key_sources(keys, "as")};
}

const rf_picks *rf_picks_parse(rf_section *calls) {
    rf_picks *picks = RF_NEW(calls->reader->arena, rf_picks, 1);
    RF_KEY_ARRAY(picks->all, pick, calls, "picks", RF_OBJECT, parse_pick);
    return picks->all.count ? picks : NULL;
}

static const rf_value *renamed(rf_operation *op, const rf_value *entries, const rf_value *as) {
    rf_value *all = rf_list(op->arena);
    RF_EACH(entry, entries)
        rf_push(op->arena, all, rf_op_pick_all(op, entry->value, as));
    return all;
}

// Adds the item's entries that the inputs name, unless they are `chosen` already.
static const rf_value *with_named(rf_operation *op, const pick *how, const rf_value *item,
                                  const rf_value *chosen) {
    rf_arena *arena = op->arena;
    const named_entries *named = &how->named;
    rf_value *names = rf_object(arena), *all = rf_edit(arena, chosen);
    RF_EACH(entry, rf_op_var(op, named->field->name)) {
        const char *name =
            rf_str(rf_normal(arena, named->by, rf_get(entry->value, named->by->name)));
        if (name)
            rf_set(arena, names, name, entry->value);
    }
    RF_EACH(entry, rf_op_items(op, item, how->selection.items)) {
        const char *name = rf_str(rf_normal(arena, named->by, rf_at(entry->value, named->at)));
        if (name && rf_get(names, name) &&
            !rf_first_with(chosen, named->at, rf_at(entry->value, named->at)))
            rf_push(arena, all, entry->value);
    }
    return all;
}

const rf_value *rf_picks_add(rf_operation *op, const rf_value *item) {
    if (!item || !op->table->picks)
        return item;
    rf_value *extended = rf_edit(op->arena, item);
    RF_EACH_OF(each, op->table->picks->all) {
        const rf_value *entries = rf_select(op, &each->selection, item);
        if (each->named.field)
            entries = with_named(op, each, item, entries);
        rf_set(op->arena, extended, each->name,
               each->as ? renamed(op, entries, each->as) : entries);
    }
    rf_set(op->arena, op->variables, "item", extended);
    return extended;
}

const rf_value *rf_picks_without_named(rf_operation *op, const rf_field *field,
                                       const rf_value *whole) {
    if (!op->table->picks)
        return whole;
    const rf_value *item = rf_op_var(op, "item");
    RF_EACH_OF(each, op->table->picks->all) {
        if (each->named.field != field)
            continue;
        const rf_value *entries = rf_select(op, &each->selection, item);
        entries = each->as ? renamed(op, entries, each->as) : entries;
        return rf_op_read_field(op, field, rf_with(op->arena, item, each->name, entries));
    }
    return whole;
}
