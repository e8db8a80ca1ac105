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

typedef struct {
    const char *name;
    rf_selection selection;
    const rf_value *as; // {NAME: source}: the members that each entry gets in place of its own
} pick;

struct rf_picks {
    RF_ARRAY(pick) all;
};

static pick parse_pick(rf_section *keys) {
    rf_section_require(keys, "items");
    return (pick){keys->name, rf_selection_parse(keys), rf_key_sources(keys, "as")};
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

const rf_value *rf_picks_add(rf_operation *op, const rf_value *item) {
    if (!item || !op->table->picks)
        return item;
    rf_value *extended = rf_edit(op->arena, item);
    RF_EACH_OF(each, op->table->picks->all) {
        const rf_value *entries = rf_select(op, &each->selection, item);
        rf_set(op->arena, extended, each->name,
               each->as ? renamed(op, entries, each->as) : entries);
    }
    rf_set(op->arena, op->variables, "item", extended);
    return extended;
}
