// Finds objects whose ids refold doesn't know: after a create whose reply was lost, or by tag.
#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/table/lookup.h"

// The most values that EC2 takes in one filter.
enum { VALUES_PER_FILTER = 200 };

bool rf_op_is_found_by_listing(const rf_operation *op) {
    return op->kind->repeat == RF_REPEAT_BY_LIST && rf_op_lacks_id(op);
}

// Every item that could be the object, by id.
static const rf_value *candidates(rf_operation *op) {
    const rf_listing *list = &op->table->read.list;
    const char *call = list->request.call;
    const rf_reply *reply =
        call ? rf_op_try(op, call, rf_op_with(op, &list->request)) : rf_op_try_read(op);
    if (!reply || (reply->fault && !rf_op_missed(op, reply)))
        return NULL;
    rf_value *items = rf_list(op->arena);
    if (!reply->fault)
        RF_EACH(item, call ? rf_at(reply->value, list->items) : rf_op_items_read(op, reply->value))
            rf_push(op->arena, items,
                    rf_state_of(item->value, op->table->gone) ? NULL : item->value);
    return rf_group_by(op->arena, items, op->table->id);
}

bool rf_op_list_before_create(rf_operation *op) {
    const rf_value *by_id = candidates(op);
    if (!by_id)
        return false;
    rf_value *ids = rf_list(op->arena);
    RF_EACH(each, by_id)
        rf_push(op->arena, ids, rf_string(op->arena, each->key));
    op->result->found.observation =
        (rf_observation){.presence = RF_ABSENT, .fields = rf_json(op->arena, ids)};
    return true;
}

// Whether the item was made so long after the create's deadline that refold's create can't have
// made it. The margin is the kind's visibility window, which also allows for clock skew.
static bool was_made_too_late(rf_operation *op, const rf_value *item) {
    const char *text = rf_str(rf_op_pick(op, item, op->table->made));
    int64_t made = 0;
    return text && op->task->deadline && rf_time_parse(text, &made) &&
           made - op->kind->visibility > op->task->deadline;
}

// Finds a lost create's object: the one item that is listed now and wasn't listed before the
// create.
static bool find_newcomer(rf_operation *op) {
    const rf_value *by_id = candidates(op), *before = op->task->observed;
    if (!by_id)
        return false;
    const rf_entry *newcomer = NULL;
    RF_EACH(each, by_id) {
        if (!before || rf_has_str(before, each->key) ||
            was_made_too_late(op, rf_item(each->value, 0)))
            continue;
        if (newcomer)
            return rf_op_refuse(op, RF_FAULT_CONFLICT,
                                "both %s and %s are new, and either may be refold's: delete "
                                "the one that nobody uses",
                                newcomer->key, each->key);
        newcomer = each;
    }
    op->result->found.observation.presence = RF_ABSENT;
    return !newcomer || rf_op_report(op, rf_item(newcomer->value, 0)) != NULL;
}

// The items of a `listable` kind whose tag `key` has one of the values. The cloud may ignore the
// filter, so callers check each item's tags.
static const rf_value *items_filtered(rf_operation *op, const char *key, const rf_value *values) {
    const rf_value *params = values ? op->table->dialect->tag_filter(op, key, values) : NULL;
    const rf_value *output = rf_op_read(op, op->table->read.request.call, params);
    return output ? rf_op_items_read(op, output) : NULL;
}

static const rf_value *items_tagged(rf_operation *op, const char *key, const char *value) {
    rf_set_str(op->arena, op->variables, "tagValue", value);
    const rf_value *items = items_filtered(op, key, rf_op_params(op, "['$tagValue']"));
    if (!items)
        return NULL;
    rf_value *tagged = rf_list(op->arena);
    RF_EACH(item, items)
        if (rf_eq(rf_get_str(rf_op_tags_of(op, item->value), key), value))
            rf_push(op->arena, tagged, item->value);
    return tagged;
}

bool rf_op_find(rf_operation *op) {
    if (rf_op_is_found_by_listing(op))
        return find_newcomer(op);
    if (!op->kind->listable || rf_blank(op->task->owner_tags.token))
        return rf_op_observe_singly(op);
    // Run the lookup first, so that its refusal ends the task before the search by tag. `absent` is
    // ignored here, because absence is left to the single read below.
    bool absent;
    if (!rf_lookup_run(op, &absent))
        return false;
    const rf_value *tagged = items_tagged(op, RF_TAG_TOKEN, op->task->owner_tags.token);
    if (!tagged)
        return false;
    // If a repeated create made duplicates, every worker picks the one with the lowest id.
    const rf_value *by_id = rf_group_by(op->arena, tagged, op->table->id);
    if (!rf_count(by_id))
        return rf_op_observe_singly(op);
    return rf_op_report(op, rf_item(rf_begin(by_id)->value, 0)) != NULL;
}

// Searches use the task's last tag in key order, such as refold-place, which is the most selective.
const rf_value *rf_op_sought_values(rf_operation *op, size_t size, const char **key) {
    const rf_entry *last = rf_end(op->task->tags) - 1;
    const rf_value *chunk = rf_op_chunk(op, last->key, size);
    *key = last->key;
    return chunk ? chunk : rf_with(op->arena, NULL, "[0]", last->value);
}

static bool seek_by_filter(rf_operation *op, rf_value *ids) {
    const char *key;
    const rf_value *values = rf_op_sought_values(op, VALUES_PER_FILTER, &key);
    const rf_value *items = items_filtered(op, key, values);
    RF_EACH(item, items)
        if (rf_op_carries(op, item->value, op->task->tags))
            rf_push(op->arena, ids, rf_op_pick(op, item->value, op->table->id));
    return items != NULL;
}

// Lists the objects that carry all of the task's `tags`.
static bool seek(rf_operation *op) {
    rf_value *ids = rf_list(op->arena);
    rf_buf found = {.arena = op->arena};
    bool done = true;
    if (op->hooks->seek)
        done = op->hooks->seek(op, op->task->tags, ids);
    else if (op->kind->listable)
        done = seek_by_filter(op, ids);
    else if (op->table->dialect->seek)
        done = op->table->dialect->seek(op, &found);
    RF_EACH(id, ids)
        rf_buf_add(&found, &(rf_found){.id = rf_str(id->value)}, sizeof(rf_found));
    op->result->listed = (const void *)found.data;
    op->result->listed_count = done ? found.size / sizeof(rf_found) : 0;
    return done;
}

static const char *key_locator(rf_operation *op, const rf_value *fields) {
    rf_value *locator = rf_object(op->arena);
    RF_EACH(name, op->kind->key)
        rf_set(op->arena, locator, rf_str(name->value), rf_get(fields, rf_str(name->value)));
    return rf_json(op->arena, locator);
}

bool rf_op_list(rf_operation *op) {
    if (op->task->tags)
        return seek(op);
    if (!op->kind->listable)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s can't be listed by tag", op->kind->name);
    const rf_value *tagged = items_tagged(op, RF_TAG_LOG, op->task->owner_tags.log);
    if (!tagged)
        return false;
    rf_found *listed = RF_NEW(op->arena, rf_found, rf_count(tagged));
    op->result->listed = listed;
    RF_EACH(item, tagged) {
        rf_found *found = &listed[op->result->listed_count++];
        rf_op_identify(op, item->value, op->table->id, found);
        const rf_value *fields = rf_op_outline(op, item->value, found);
        found->observation.fields = rf_json(op->arena, fields);
        found->locator = key_locator(op, fields);
    }
    return true;
}
