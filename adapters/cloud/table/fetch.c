// Reads one object, and picks its item from the reply.
#include "adapters/cloud/table/lookup.h"
#include "adapters/cloud/table/operation.h"
#include "refold/whole_match.h"

#include <string.h>

bool rf_op_lacks_id(const rf_operation *op) {
    return op->kind->naming == RF_NAMED_BY_CLOUD && rf_blank(op->task->identity.id);
}

const char *rf_state_words(const rf_state_test *test, const rf_value *item) {
    const rf_value *value = rf_at(item, test->path);
    return rf_get_str(test->words, rf_true(value) ? "true" : rf_str(value));
}

const rf_state_test *rf_state_of(const rf_value *item, rf_state_tests tests) {
    RF_EACH_OF(test, tests) {
        const rf_value *value = rf_at(item, test->path);
        if (test->words) {
            if (rf_state_words(test, item))
                return test;
        } else if (test->values ? rf_has_str(test->values, rf_str(value)) : !rf_is_zero(value)) {
            return test;
        }
    }
    return NULL;
}

const rf_value *rf_op_items_read(rf_operation *op, const rf_value *output) {
    const rf_read_step *read = &op->table->read;
    rf_value *items = rf_list(op->arena);
    RF_EACH(each, rf_op_items(op, output, read->items)) {
        const rf_value *item = each->value;
        if (read->lift)
            item = rf_merge(op->arena, item, rf_at(item, read->lift));
        if (!rf_state_of(item, op->table->gone))
            rf_push(op->arena, items, item);
    }
    return items;
}

static bool has_the_key(rf_operation *op, const rf_value *item) {
    RF_EACH(name, op->kind->key) {
        const rf_field *field = rf_field_named(&op->kind->for_provider, rf_str(name->value));
        if (field && !rf_op_same(op, field->name, rf_op_var(op, field->name),
                                 rf_op_read_field(op, field, item)))
            return false;
    }
    return true;
}

static bool has_value(rf_operation *op, const rf_value *value, const rf_value *wanted) {
    const char *pattern = rf_get_str(wanted, "matches");
    return pattern ? rf_whole_match(op->arena, pattern, rf_str(value)) != NULL
                   : rf_equal(value, rf_op_fill_if_known(op, wanted));
}

// The cloud may ignore a filter or read it as a pattern, so every item is checked here.
static bool is_this_object(rf_operation *op, const rf_value *item) {
    RF_EACH(test, op->table->read.match)
        if (!has_value(op, rf_at(item, test->key), test->value))
            return false;
    if (op->kind->naming == RF_NAMED_BY_CLOUD && !rf_op_lacks_id(op))
        return op->table->read.any_name ||
               rf_eq(rf_str(rf_op_pick(op, item, op->table->id)), op->task->identity.id);
    return has_the_key(op, item);
}

const rf_value *rf_op_choose(rf_operation *op, const rf_value *items) {
    if (op->hooks->choose)
        return op->hooks->choose(op, items);
    const rf_value *within = rf_string(op->arena, op->table->read.within);
    RF_EACH(outer, items)
        RF_EACH(item, rf_op_items(op, outer->value, within))
            if (is_this_object(op, item->value) && !rf_state_of(item->value, op->table->gone))
                return item->value;
    return NULL;
}

const rf_reply *rf_op_try_read(rf_operation *op) {
    const rf_read_step *read = &op->table->read;
    bool by_key = read->by_key && rf_op_lacks_id(op);
    return rf_op_try(op, read->request.call,
                     by_key ? rf_op_fill(op, read->by_key) : rf_op_with(op, &read->request));
}

// Refuses a reply with an incomplete item. An item without its id could be the object, and an item
// without its `within` list could contain the object, so neither proves that the object is absent.
static bool prove_absence(rf_operation *op, const rf_value *items) {
    const rf_read_step *read = &op->table->read;
    const char *id = op->kind->naming == RF_NAMED_BY_CLOUD ? op->table->id : NULL;
    const char *path = read->within ? read->within : id;
    RF_EACH(item, items)
        if (path && !strchr(path, '$') && !rf_at(item->value, path))
            return rf_op_refuse(
                op, RF_FAULT_UNKNOWN,
                "%s: an item of the reply has no %s; if this lasts, check the endpoint",
                read->request.call, path);
    return true;
}

// Only an id that the cloud chose proves that a `gone` item was this object, and not an earlier
// one.
static const rf_value *remains_in(rf_operation *op, const rf_value *output) {
    if (op->kind->naming != RF_NAMED_BY_CLOUD || rf_op_lacks_id(op))
        return NULL;
    RF_EACH(item, rf_op_items(op, output, op->table->read.items))
        if (rf_state_of(item->value, op->table->gone) && is_this_object(op, item->value))
            return item->value;
    return NULL;
}

bool rf_op_fetch(rf_operation *op, const rf_value **item) {
    *item = NULL;
    bool absent;
    if (!rf_lookup_run(op, &absent))
        return false;
    if (absent)
        return true;
    if (op->hooks->fetch)
        return op->hooks->fetch(op, item);
    return op->table->form_fetch ? op->table->form_fetch(op, item) : rf_op_fetch_plainly(op, item);
}

bool rf_op_fetch_plainly(rf_operation *op, const rf_value **item) {
    *item = NULL;
    if (rf_op_lacks_id(op) && !rf_count(op->kind->key) && !rf_op_var(op, "id"))
        return true;
    const rf_reply *reply = rf_op_try_read(op);
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const rf_value *items = rf_op_items_read(op, reply->value);
    *item = rf_op_choose(op, items);
    op->remains = *item ? NULL : remains_in(op, reply->value);
    return *item || prove_absence(op, items);
}

const rf_value *rf_op_existing(rf_operation *op) {
    const rf_value *item;
    if (!rf_op_fetch(op, &item))
        return NULL;
    if (!item || op->presence == RF_FOREIGN) {
        rf_op_refuse(op, RF_FAULT_ABSENT, "the %s doesn't exist in this account", op->kind->name);
        return NULL;
    }
    rf_set(op->arena, op->variables, "item", item);
    return item;
}

bool rf_op_vacant(rf_operation *op) {
    const rf_value *item;
    if (!rf_op_fetch(op, &item))
        return false;
    return !item ||
           rf_op_refuse(op, RF_FAULT_CONFLICT,
                        "the %s exists already; adopt it, or choose another name", op->kind->name);
}

// ElastiCache shows no tags while an object is busy. That does for a plain read, but a search for a
// lost create must not conclude that the object is someone else's.
static bool hides_owner(const rf_operation *op, const rf_further_read *step) {
    return step->just_tags && op->task->type == RF_TASK_FIND &&
           rf_state_of(rf_op_var(op, "item"), op->table->pending);
}

const rf_reply *rf_op_read_further(rf_operation *op, const rf_further_read *step) {
    const rf_reply *reply = rf_op_try(op, step->request.call, rf_op_with(op, &step->request));
    if (!reply || !reply->fault || (rf_has_str(step->empty, reply->code) && !hides_owner(op, step)))
        return reply;
    bool is_extra = step->name != NULL; // `extras` only add to the status, so denial is tolerated
    if (is_extra && reply->fault == RF_FAULT_DENIED)
        return reply;
    rf_op_fail(op, reply);
    // The object was just seen, so "not found" here is more likely a lagging replica.
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    return NULL;
}

static bool is_needed(const rf_operation *op, const rf_further_read *step) {
    if (op->listed_tags && step->just_tags)
        return false;
    RF_EACH(name, step->for_fields)
        if (rf_get(op->task->inputs, rf_str(name->value)))
            return true;
    return !step->for_fields;
}

// The values that a step's call gives for the strings of a list in the item. Someone may have
// deleted what an entry names, so "not found" only leaves that entry out.
static const rf_value *read_each(rf_operation *op, const rf_further_read *step,
                                 const rf_value *item) {
    rf_value *values = rf_list(op->arena);
    RF_EACH(entry, rf_sorted_strings(op->arena, rf_at(item, step->for_each), NULL)) {
        rf_set(op->arena, op->variables, "entry", entry->value);
        rf_op_set_substrings(op);
        const rf_reply *reply = rf_op_try(op, step->request.call, rf_op_with(op, &step->request));
        if (reply && !reply->fault)
            rf_push(op->arena, values, rf_at(reply->value, step->at));
        else
            (void)rf_op_missed(op, reply);
    }
    return values;
}

// Every read is asked for before any is awaited, so that they go out together.
const rf_value *rf_op_complete(rf_operation *op, const rf_value *item) {
    rf_set(op->arena, op->variables, "item", item);
    RF_EACH_OF(step, op->table->also) {
        if (!is_needed(op, step))
            continue;
        if (step->for_each) {
            item = rf_with(op->arena, item, step->name, read_each(op, step, item));
            continue;
        }
        const rf_value *output = NULL;
        if (rf_op_read_shared(op, step->request.call, &step->batch, &output) && !output) {
            const rf_reply *reply = rf_op_read_further(op, step);
            output = reply ? reply->value : NULL;
        }
        item = output ? rf_merge(op->arena, item, output) : item;
    }
    return op->waiting || op->result->fault ? NULL : item;
}

const rf_value *rf_op_remembered(const rf_operation *op) {
    const rf_task *task = op->task;
    bool same =
        !rf_blank(task->identity.id) && rf_eq(rf_get_str(task->observed, "id"), task->identity.id);
    return task->background && same ? task->observed : NULL;
}

void rf_op_identify(rf_operation *op, const rf_value *item, const char *id_source,
                    rf_found *found) {
    const char *id = rf_str(rf_op_pick(op, item, id_source));
    if (op->kind->naming == RF_NAMED_BY_USER)
        id = rf_op_text(op, RF_NAME_INPUT);
    else if (op->kind->naming == RF_NAMED_BY_KEY && !rf_blank(op->task->identity.id))
        id = op->task->identity.id;
    found->id = id;
    rf_set_str(op->arena, op->variables, "id", id);

    if (!op->table->locator)
        return;
    rf_value *locator = rf_edit(op->arena, rf_json_read(op->arena, op->task->identity.locator));
    RF_EACH(name, op->table->locator)
        rf_set(op->arena, locator, rf_str(name->value), rf_op_var(op, rf_str(name->value)));
    found->locator = rf_json(op->arena, locator);
}
