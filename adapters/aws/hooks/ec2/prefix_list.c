// The entries and the size of a managed prefix list. One call can change only one of the two, so a
// list grows before its entries change, and shrinks afterwards.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

enum { ENTRIES_PER_CALL = 100 };

static const char *range_of(rf_arena *arena, const rf_value *entry) {
    static const rf_field cidr = {.name = "cidr", .meaning = RF_MEANS_CIDR};
    return rf_str(rf_normal(arena, &cidr, rf_get(entry, "cidr")));
}

static bool check_list(const rf_value *fields, const char **field, rf_error *err) {
    RF_SCRATCH(arena);
    const rf_value *entries = rf_get(fields, "entry"), *most = rf_get(fields, "maxEntries");
    rf_value *ranges = rf_object(&arena);
    RF_EACH(entry, entries)
        if (range_of(&arena, entry->value))
            rf_add_unsorted(&arena, ranges, range_of(&arena, entry->value), entry->value);
    const char *repeated = rf_sort_keys(ranges);
    *field = "entry";
    if (repeated)
        return rf_fail(err, RF_BAD_INPUT, "has %s twice: remove one", repeated);
    if (rf_is(most, RF_NUMBER) && (double)rf_count(entries) > rf_num(most))
        return rf_fail(err, RF_BAD_INPUT, "has %zu entries: raise maxEntries", rf_count(entries));
    return true;
}

const rf_rules rf_prefix_list_rules = {.name = "ec2.ManagedPrefixList", .check = check_list};

static const rf_value *by_range(rf_arena *arena, const rf_value *entries) {
    rf_value *ranges = rf_object(arena);
    RF_EACH(entry, entries)
        if (range_of(arena, entry->value))
            rf_add_unsorted(arena, ranges, range_of(arena, entry->value), entry->value);
    (void)rf_sort_keys(ranges);
    return ranges;
}

// The entries of `these` that `others` lacks, as EC2 takes them. With `described`, also those that
// have another description there.
static const rf_value *lacking(rf_operation *op, const rf_value *these, const rf_value *others,
                               bool described) {
    const rf_value *known = by_range(op->arena, others);
    rf_value *entries = rf_list(op->arena);
    RF_EACH(each, by_range(op->arena, these)) {
        const rf_value *other = rf_get(known, each->key);
        const rf_value *description = described ? rf_get(each->value, "description") : NULL;
        if (other && (!description ||
                      rf_op_same(op, "description", description, rf_get(other, "description"))))
            continue;
        rf_value *entry = rf_object(op->arena);
        rf_set(op->arena, entry, "Cidr", rf_get(each->value, "cidr"));
        rf_set(op->arena, entry, "Description", description);
        rf_push(op->arena, entries, entry);
    }
    return entries;
}

static const rf_value *for_one_call(rf_arena *arena, const rf_value *entries) {
    rf_value *some = rf_list(arena);
    for (size_t i = 0; i < ENTRIES_PER_CALL; i++)
        rf_push(arena, some, rf_item(entries, i));
    return rf_count(some) ? some : NULL;
}

static bool update_entries(rf_operation *op, const rf_value *list) {
    if (rf_state_of(list, op->table->pending))
        return rf_op_refuse(op, RF_FAULT_NOT_YET, "the prefix list is still being changed");
    if (!(list = rf_op_complete(op, list)))
        return false;
    const rf_value *have = rf_op_read_named(op, "entry", list);
    const rf_value *want = rf_op_var(op, "entry") ? rf_op_var(op, "entry") : have;
    const rf_value *added = lacking(op, want, have, true), *gone = lacking(op, have, want, false);
    const rf_value *size = rf_op_var(op, "maxEntries");
    double growth = size ? rf_num(size) - rf_num(rf_get(list, "MaxEntries")) : 0;
    bool same_entries = !rf_count(added) && !rf_count(gone);
    if (growth > 0 || (growth < 0 && same_entries))
        return rf_op_step(op, "ModifyManagedPrefixList",
                          rf_op_params(op, "{'PrefixListId': '$id', 'MaxEntries': '$maxEntries'}"),
                          same_entries);
    if (same_entries)
        return true;
    rf_value *params = rf_op_params(op, "{'PrefixListId': '$id', 'CurrentVersion': '$item.Version',"
                                        "'PrefixListName': '$item.PrefixListName'}");
    if (!params)
        return false;
    rf_set(op->arena, params, "AddEntries", for_one_call(op->arena, added));
    rf_set(op->arena, params, "RemoveEntries", for_one_call(op->arena, gone));
    bool fits = rf_count(added) <= ENTRIES_PER_CALL && rf_count(gone) <= ENTRIES_PER_CALL;
    return rf_op_step(op, "ModifyManagedPrefixList", params, fits && growth == 0);
}

// A create takes no more entries than a change does. The update adds the rest.
static bool limit_entries(rf_operation *op, rf_value *params) {
    rf_set(op->arena, params, "Entries", for_one_call(op->arena, rf_get(params, "Entries")));
    return true;
}

// The state of a failed change stays until the next change, so it is a failure only while that
// change is still wanted.
static bool describe_list(rf_operation *op, const rf_value *list, rf_value *fields) {
    const rf_value *size = rf_op_var(op, "maxEntries");
    if (!rf_eq(rf_get_str(list, "State"), "modify-failed") || !size ||
        rf_op_same(op, "maxEntries", size, rf_get(list, "MaxEntries")))
        return true;
    const char *reason = rf_one_line(op->arena, rf_get_str(list, "StateMessage"), 300);
    rf_set_str(op->arena, fields, RF_FAILED_STATE,
               rf_format(op->arena, "its size couldn't be changed: %s", reason));
    op->presence = RF_PENDING;
    return true;
}

const rf_hooks rf_prefix_list_hooks = {.name = "ec2.ManagedPrefixList",
                                       .calls = "ModifyManagedPrefixList",
                                       .describe = describe_list,
                                       .amend = limit_entries,
                                       .update = update_entries};
