// Lists every object of a kind, or every one in a parent, by the kind's `discover.list`.
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/selection.h"
#include "adapters/cloud/interpreter/interpreter.h"

typedef struct {
    rf_call_spec request, also;
    const rf_value *each; // a call is made for each of these values, which is $item
    const char *json;     // the path of a text in the reply that stands for the reply
    const char *within;
    rf_batching batch;
    const rf_value *swept; // the paths of the entries in the parent's entry in the kind's `sweep`
    rf_selection selection, stock;
    const rf_value *as;    // {INPUT: source in an entry}
    const rf_value *gives; // {INPUT: value}, for every entry
} listing;

struct rf_discovery_lists {
    RF_ARRAY(listing) steps;
};

static listing parse_listing(rf_section *keys) {
    rf_section_require(keys, "call");
    rf_section_require(keys, "as");
    rf_section also = rf_key_section(keys, "also");
    const rf_value *stock = rf_key_any(keys, "stock");
    rf_section as_only = rf_section_open(
        keys->reader, keys->path, stock ? rf_with(keys->reader->arena, NULL, "only", stock) : NULL);
    listing step = {.request = rf_key_call(keys, "call"),
                    .also = rf_key_call(&also, "call"),
                    .each = rf_key_texts(keys, "each"),
                    .json = rf_key_path(keys, "json"),
                    .within = rf_key_path(keys, "within"),
                    .batch = rf_batching_parse(keys),
                    .swept = rf_key_paths(keys, "swept"),
                    .selection = rf_selection_parse(keys),
                    .stock = rf_selection_parse(&as_only),
                    .as = rf_key_sources(keys, "as"),
                    .gives = rf_key_typed(keys, "gives", RF_OBJECT)};
    rf_section_end(&also);
    if (!step.request.with) // no object is known, so there is no target to send
        step.request.with = rf_object(keys->reader->arena);
    const rf_kind *kind = keys->reader->kind;
    rf_section_insist(keys, !step.swept || rf_get(kind->calls, "sweep"), "swept",
                      "needs `calls.sweep`");
    RF_EACH(input, rf_merge(keys->reader->arena, step.as, step.gives))
        rf_section_insist(keys,
                          rf_eq(input->key, "_id") || rf_eq(input->key, RF_NAME_INPUT) ||
                              rf_field_named(&kind->for_provider, input->key),
                          "as", "the kind has no field %s", input->key);
    return step;
}

const rf_discovery_lists *rf_discovery_lists_parse(rf_table_reader *reader) {
    const rf_value *given = rf_get(reader->kind->discovery, "list");
    if (!given)
        return NULL;
    const char *path = rf_is(given, RF_LIST) ? "list" : "list[0]";
    rf_section keys =
        rf_section_open(reader, "discover", rf_with(reader->arena, NULL, path, given));
    rf_discovery_lists *lists = RF_NEW(reader->arena, rf_discovery_lists, 1);
    RF_KEY_ARRAY(lists->steps, listing, &keys, "list", RF_LIST, parse_listing);
    return lists;
}

static void check_listing(rf_table_checker *checker, const listing *step) {
    rf_check_request(checker, &step->request);
    rf_check_request(checker, &step->also);
    if (step->json || step->also.call) // the entries aren't as the API's table has them
        return;
    rf_check_call(checker, step->request.where, step->request.call, step->batch.with);
    rf_check_item_path(checker, &step->request, step->selection.items, step->batch.member);
    rf_selection selection = step->selection, stock = step->stock;
    if (step->within) {
        const char *outer = rf_str(rf_item(selection.items, 0));
        const char *inner = rf_format(checker->scratch, "%s.%s", outer, step->within);
        selection.items =
            rf_with(checker->scratch, NULL, "[0]", rf_string(checker->scratch, inner));
    }
    stock.items = selection.items;
    rf_selection_check(checker, &selection, &step->request);
    rf_selection_check(checker, &stock, &step->request);
    RF_EACH(input, step->as)
        rf_check_item_path(checker, &step->request, selection.items, rf_str(input->value));
}

bool rf_discovery_calls(const rf_table *table, rf_buf *calls, rf_error *err) {
    rf_table_checker checker = {table, calls->arena, .err = err, .calls = calls};
    if (table->discovery)
        RF_EACH_OF(step, table->discovery->steps)
            check_listing(&checker, step);
    rf_map_free(&checker.apis);
    return !checker.failed;
}

// NULL if the run has stopped, or if what was asked about has gone meanwhile. Only a call about
// some object can mean that by "not found": otherwise the listing has failed.
static const rf_value *reply_to(rf_operation *op, const rf_call_spec *request, bool may_be_gone) {
    const rf_reply *reply = rf_op_try(op, request->call, rf_op_with(op, request));
    if (reply && reply->fault)
        (void)(may_be_gone ? rf_op_missed(op, reply) : rf_op_fail(op, reply));
    return reply && !reply->fault ? reply->value : NULL;
}

static void add_entry(rf_operation *op, const listing *step, const rf_value *entry,
                      rf_value *found) {
    if (step->also.call) {
        rf_set(op->arena, op->variables, "entry", entry);
        const rf_value *more = reply_to(op, &step->also, true);
        if (!more)
            return;
        entry = rf_merge(op->arena, entry, more);
    }
    rf_selection filter = {NULL, step->selection.only, step->selection.except};
    if (!rf_count(rf_select(op, &filter, entry)))
        return;
    rf_value *inputs = rf_merge(op->arena, step->gives, rf_op_pick_all(op, entry, step->as));
    if (step->stock.only && rf_count(rf_select(op, &step->stock, entry)))
        rf_set(op->arena, inputs, "_stock", rf_bool(true));
    rf_push(op->arena, found, inputs);
}

// Takes this parent's entries from a call that several parents share. Leaves *entries NULL if the
// parent is to be listed by itself.
static bool shared_entries(rf_operation *op, const listing *step, const rf_value **entries) {
    const rf_value *whole = NULL;
    if (step->swept ? !rf_sweep_entry(op, &whole)
                    : !rf_op_read_shared(op, step->request.call, &step->batch, &whole))
        return false;
    if (whole && step->swept)
        *entries = rf_op_items(op, whole, step->swept);
    else if (whole)
        *entries = rf_op_all_with(op, rf_op_items(op, whole, step->selection.items),
                                  step->batch.member, rf_op_text(op, step->batch.by));
    return true;
}

static const rf_value *own_entries(rf_operation *op, const listing *step) {
    const rf_value *reply = reply_to(op, &step->request, rf_get(op->kind->discovery, "in"));
    if (step->json)
        reply = rf_json_read(op->arena, rf_str(rf_at(reply, step->json)));
    rf_set(op->arena, op->variables, "shown", reply);
    return reply ? rf_op_items(op, reply, step->selection.items) : NULL;
}

static void take_listing(rf_operation *op, const listing *step, rf_value *found) {
    const rf_value *entries = NULL;
    if (!shared_entries(op, step, &entries))
        return;
    RF_EACH(outer, entries ? entries : own_entries(op, step)) {
        rf_set(op->arena, op->variables, "entry", outer->value);
        RF_EACH(entry, rf_op_items(op, outer->value, rf_string(op->arena, step->within)))
            add_entry(op, step, entry->value, found);
    }
}

bool rf_op_discover(rf_operation *op) {
    if (!op->table->discovery)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s can't be listed", op->kind->name);
    rf_value *found = rf_list(op->arena);
    RF_EACH_OF(step, op->table->discovery->steps) {
        if (!step->each)
            take_listing(op, step, found);
        RF_EACH(value, step->each) {
            rf_set(op->arena, op->variables, "item", value->value);
            take_listing(op, step, found);
        }
    }
    if (op->waiting || op->result->fault)
        return false;
    op->result->result = rf_json(op->arena, found);
    return true;
}
