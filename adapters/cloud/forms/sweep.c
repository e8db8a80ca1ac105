// The form `sweep`: a drift sweep reads many objects from one listing of the whole account, for
// APIs that can't be asked about several objects by name.
//
// The service's file defines its `listings`, and a kind says where its object is in them:
//
//     sweep: {from: [roles], by: role, items: AttachedManagedPolicies}
//
// A listing may lag, so the interpreter believes it only when it shows no change.
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/selection.h"

// For fewer objects than this, single reads are cheaper than a listing.
enum { LEAST_PEERS_TO_LIST = 20 };

typedef struct {
    const char *name;
    rf_call_spec request;
    const char *items, *member; // the paths of the entries, and of the name in each
    // A call without parameters, and the path in its reply of how many entries there are.
    const char *count_call, *count_at;
} listing;

struct rf_sweep {
    RF_ARRAY(listing) from; // their entries are merged, and the later listing wins
    const char *by;         // the variable that holds the entry's name
    rf_selection selection; // within the entry
};

static listing parse_listing(rf_section *keys) {
    static const char *const required[] = {"call", "with", "items", "member", "count"};
    for (size_t i = 0; i < RF_COUNT(required); i++)
        rf_section_require(keys, required[i]);
    rf_section count = rf_key_section(keys, "count");
    rf_section_require(&count, "call");
    rf_section_require(&count, "at");
    listing parsed = {.name = keys->name,
                      .request = rf_key_call(keys, "call"),
                      .items = rf_key_path(keys, "items"),
                      .member = rf_key_path(keys, "member"),
                      .count_call = rf_key_text(&count, "call"),
                      .count_at = rf_key_path(&count, "at")};
    rf_section_end(&count);
    return parsed;
}

const rf_sweep *rf_sweep_parse(rf_section *calls) {
    RF_ARRAY(listing) known = {0};
    RF_KEY_ARRAY(known, listing, calls, "listings", RF_OBJECT, parse_listing);
    rf_section keys = rf_key_section(calls, "sweep");
    if (!keys.value)
        return NULL;
    rf_section_require(&keys, "by");
    const rf_value *names = rf_key_texts(&keys, "from");
    listing *from = RF_NEW(calls->reader->arena, listing, rf_count(names));
    rf_sweep *sweep = RF_NEW(calls->reader->arena, rf_sweep, 1);
    *sweep = (rf_sweep){{from, 0}, rf_key_text(&keys, "by"), rf_selection_parse(&keys)};
    RF_EACH(name, names)
        RF_EACH_OF(each, known)
            if (rf_eq(each->name, rf_str(name->value)))
                from[sweep->from.count++] = *each;
    rf_section_insist(&keys, sweep->from.count && sweep->from.count == rf_count(names), "from",
                      "expected names from `listings`");
    rf_section_insist(&keys, rf_has_str(calls->reader->kind->key, sweep->by), "by",
                      "expected a field of the kind's key");
    rf_section_end(&keys);
    return sweep;
}

void rf_sweep_check(rf_table_checker *checker, const rf_sweep *sweep) {
    if (!sweep)
        return;
    RF_EACH_OF(each, sweep->from) {
        const rf_call_spec *request = &each->request;
        const rf_value *entries =
            rf_with(checker->scratch, NULL, "[0]", rf_string(checker->scratch, each->items));
        rf_check_request(checker, request);
        rf_check_item_path(checker, request, entries, each->member);
        RF_EACH(path, sweep->selection.items)
            rf_check_item_path(checker, request, entries, rf_str(path->value));
        rf_check_path(checker, request->where, each->count_call, RF_API_REPLY, each->count_at);
    }
}

// The listing's entries by name, or NULL while a reply is awaited. It is empty if the listing is
// too large to be worth reading, or if it fails: a worker may lack the permission.
static const rf_value *entries_by_name(rf_operation *op, const listing *source) {
    const char *memo = rf_format(op->arena, "listing %s %s", op->table->api, source->name);
    const rf_value *index = rf_job_memo(op->job, memo);
    if (index)
        return index;
    const rf_reply *count = rf_op_try(op, source->count_call, rf_object(op->arena));
    if (!count)
        return NULL;
    size_t most = rf_job_peer_count(op->job) * RF_MOST_LISTED_PER_PEER;
    if (count->fault || rf_num(rf_at(count->value, source->count_at)) > (double)most)
        return rf_object(op->arena);
    const rf_reply *reply = rf_op_try(op, source->request.call, rf_op_with(op, &source->request));
    if (!reply)
        return NULL;
    index = rf_group_by(rf_job_batch_arena(op->job),
                        reply->fault ? NULL : rf_at(reply->value, source->items), source->member);
    rf_job_set_memo(op->job, memo, index);
    return index;
}

bool rf_sweep_entry(rf_operation *op, const rf_value **found) {
    const rf_sweep *sweep = op->table->sweep;
    const char *name = rf_op_text(op, sweep->by);
    if (!op->task->background || rf_job_peer_count(op->job) < LEAST_PEERS_TO_LIST || !name)
        return true;
    // Every listing is asked for before any is waited for, so that the calls go in parallel.
    const rf_value *merged = NULL;
    bool answered = true, listed = true;
    RF_EACH_OF(source, sweep->from) {
        const rf_value *index = entries_by_name(op, source);
        const rf_value *entry = rf_item(rf_get(index, name), 0);
        answered &= index != NULL;
        listed &= entry != NULL;
        merged = merged ? rf_merge(op->arena, merged, entry) : entry;
    }
    if (listed)
        *found = merged;
    return answered;
}

bool rf_sweep_items(rf_operation *op, const rf_value **items) {
    const rf_value *entry = NULL;
    bool answered = rf_sweep_entry(op, &entry);
    if (entry)
        *items = rf_select(op, &op->table->sweep->selection, entry);
    return answered;
}
