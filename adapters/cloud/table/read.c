// Reads, finds and lists objects, and turns them into sightings.
#include "adapters/cloud/table/operation.h"

#include "adapters/cloud/origin.h"

#include <string.h>

enum { LONGEST_REASON = 300, USUAL_PAGE = 1000 };

static const rf_value *read_step(const rf_operation *op) {
    return rf_get(op->calls, "read");
}

static bool lacks_id(const rf_operation *op) {
    return op->kind->naming == RF_NAMED_BY_CLOUD && rf_blank(op->task->identity.id);
}

// The path at which the item is in a state under the table's `pending`, `failed` or `gone`, or
// NULL.
static const char *state_path(rf_operation *op, const rf_value *item, const char *states) {
    RF_EACH(state, rf_get(op->calls, states)) {
        const rf_value *value = rf_at(item, state->key);
        if (rf_true(state->value) ? !rf_is_zero(value) : rf_has_str(state->value, rf_str(value)))
            return state->key;
    }
    return NULL;
}

static bool is_in_state(rf_operation *op, const rf_value *item, const char *states) {
    return state_path(op, item, states) != NULL;
}

// One line on the item's failed state, or NULL if it is in none or is still changing.
static const char *failed_state(rf_operation *op, const rf_value *item) {
    const char *path = state_path(op, item, "failed");
    if (!path || is_in_state(op, item, "pending"))
        return NULL;
    const char *reason =
        rf_str(rf_at(item, rf_bytes_of(rf_get_str(rf_get(op->calls, "reasons"), path)).data));
    return rf_format(op->arena, "its %s is %s%s%s", path, rf_text_of(op->arena, rf_at(item, path)),
                     reason ? ": " : "", rf_one_line(op->arena, reason, LONGEST_REASON));
}

// The items in a read's reply, without those that are gone.
static const rf_value *items_in(rf_operation *op, const rf_value *output) {
    const char *lift = rf_get_str(read_step(op), "lift");
    rf_value *items = rf_list(op->arena);
    RF_EACH(each, rf_op_items(op, output, rf_get(read_step(op), "items"))) {
        const rf_value *item =
            lift ? rf_merge(op->arena, each->value, rf_at(each->value, lift)) : each->value;
        if (!is_in_state(op, item, "gone"))
            rf_push(op->arena, items, item);
    }
    return items;
}

// A filter may be ignored or read as a pattern, so what comes back is always checked here.
static bool is_ours(rf_operation *op, const rf_value *item) {
    const rf_value *id = rf_op_pick(op, item, rf_get_str(op->calls, "id"));
    if (op->kind->naming == RF_NAMED_BY_CLOUD && !lacks_id(op))
        return rf_eq(rf_str(id), op->task->identity.id);
    RF_EACH(name, op->kind->key) {
        const rf_field *field = rf_field_named(&op->kind->for_provider, rf_str(name->value));
        if (field && !rf_op_same(op, field->name, rf_op_var(op, field->name),
                                 rf_op_read_field(op, field, item)))
            return false;
    }
    return true;
}

static const rf_value *choose(rf_operation *op, const rf_value *items) {
    if (op->hooks->choose)
        return op->hooks->choose(op, items);
    RF_EACH(outer, items) {
        const rf_value *inner = rf_op_items(op, outer->value, rf_get(read_step(op), "within"));
        RF_EACH(item, inner)
            if (is_ours(op, item->value) && !is_in_state(op, item->value, "gone"))
                return item->value;
    }
    return NULL;
}

static const rf_reply *try_read(rf_operation *op) {
    const rf_value *step = read_step(op), *by_key = lacks_id(op) ? rf_get(step, "byKey") : NULL;
    return rf_op_try(op, rf_get_str(step, "call"),
                     by_key ? rf_op_fill(op, by_key) : rf_op_with(op, step));
}

// An item that lacks its id, or the list that the object would be in, may be or hold the object.
static bool can_be_ruled_out(rf_operation *op, const rf_value *items) {
    const char *within = rf_get_str(read_step(op), "within"), *id = rf_get_str(op->calls, "id");
    const char *path = within ? within : op->kind->naming == RF_NAMED_BY_CLOUD ? id : NULL;
    RF_EACH(item, items)
        if (path && !strchr(path, '$') && !rf_at(item->value, path))
            return rf_op_refuse(
                op, RF_FAULT_UNKNOWN,
                "%s: an item of the reply has no %s; if this lasts, check the endpoint",
                rf_get_str(read_step(op), "call"), path);
    return true;
}

bool rf_op_fetch(rf_operation *op, const rf_value **item) {
    *item = NULL;
    if (op->hooks->fetch)
        return op->hooks->fetch(op, item);
    if (lacks_id(op) && !rf_count(op->kind->key))
        return true;
    const rf_reply *reply = try_read(op);
    if (!reply)
        return false;
    if (reply->fault)
        return reply->fault == RF_FAULT_ABSENT || rf_op_fail(op, reply);
    const rf_value *items = items_in(op, reply->value);
    *item = choose(op, items);
    return *item || can_be_ruled_out(op, items);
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

const rf_value *rf_op_remembered(const rf_operation *op) {
    const rf_task *task = op->task;
    bool same =
        !rf_blank(task->identity.id) && rf_eq(rf_get_str(task->observed, "id"), task->identity.id);
    return task->background && same ? task->observed : NULL;
}

// A further read of an object that was just seen. That it misses proves no absence.
static const rf_reply *read_further(rf_operation *op, const rf_value *step, bool may_be_denied) {
    const rf_reply *reply = rf_op_try(op, rf_get_str(step, "call"), rf_op_with(op, step));
    if (!reply || !reply->fault || (may_be_denied && reply->fault == RF_FAULT_DENIED))
        return reply;
    if (rf_has_str(rf_get(step, "empty"), reply->code))
        return reply;
    rf_op_fail(op, reply);
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    return NULL;
}

static bool is_needed(const rf_operation *op, const rf_value *step) {
    if (op->listed_tags && rf_true(rf_get(step, "justTags")))
        return false;
    const rf_value *fields = rf_get(step, "for");
    RF_EACH(name, fields)
        if (rf_get(op->task->inputs, rf_str(name->value)))
            return true;
    return !fields;
}

const rf_value *rf_op_complete(rf_operation *op, const rf_value *item) {
    rf_set(op->arena, op->variables, "item", item);
    RF_EACH(step, rf_get(op->calls, "also")) {
        if (!is_needed(op, step->value))
            continue;
        const rf_value *output = NULL;
        if (rf_op_read_shared(op, step->value, &output) && !output) {
            const rf_reply *reply = read_further(op, step->value, false);
            output = reply ? reply->value : NULL;
        }
        item = output ? rf_merge(op->arena, item, output) : item;
    }
    return op->waiting || op->result->fault ? NULL : item;
}

// The table's `extras`: reads that only add to the status. Sweeps don't repeat them.
static bool add_extras(rf_operation *op, rf_value *fields) {
    const rf_value *remembered = rf_op_remembered(op);
    bool whole = true;
    RF_EACH(extra, rf_get(op->calls, "extras")) {
        const rf_value *value = rf_get(remembered, extra->key);
        if (!remembered) {
            const rf_reply *reply = read_further(op, extra->value, true);
            whole &= reply != NULL;
            if (reply && !reply->fault)
                value = rf_at(reply->value, rf_get_str(extra->value, "at"));
        }
        rf_set(op->arena, fields, extra->key, value);
    }
    return whole;
}

void rf_op_identify(rf_operation *op, const rf_value *item, const char *id_path, rf_found *found) {
    const char *id = rf_str(rf_op_pick(op, item, id_path));
    if (op->kind->naming == RF_NAMED_BY_USER)
        id = rf_op_text(op, RF_NAME_INPUT);
    else if (op->kind->naming == RF_NAMED_BY_KEY && !rf_blank(op->task->identity.id))
        id = op->task->identity.id;
    found->id = id;
    rf_set_str(op->arena, op->variables, "id", id);

    const rf_value *names = rf_get(op->calls, "locator");
    if (!names)
        return;
    rf_value *locator = rf_edit(op->arena, rf_json_read(op->arena, op->task->identity.locator));
    RF_EACH(name, names)
        rf_set(op->arena, locator, rf_str(name->value), rf_op_var(op, rf_str(name->value)));
    found->locator = rf_json(op->arena, locator);
}

// What the item alone says, without further reads.
static rf_value *outline(rf_operation *op, const rf_value *item, rf_found *found) {
    rf_arena *arena = op->arena;
    rf_value *fields = rf_object(arena);
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        rf_set(arena, fields, field->name, rf_op_read_field(op, field, item));
    RF_EACH(entry, rf_get(op->calls, "status"))
        rf_set(arena, fields, entry->key, rf_op_pick(op, item, rf_str(entry->value)));
    rf_set_str(arena, fields, "id", found->id);
    rf_set(arena, fields, "region", op->kind->global ? NULL : rf_op_var(op, "region"));

    rf_value *tags = rf_op_tags_of(op, item);
    found->observation.owner_tags = rf_take_owner_tags(arena, tags);
    rf_hide_origin_tags(arena, rf_get(op->task->inputs, "tags"), &found->observation.owner_tags,
                        tags);
    if (rf_field_named(all, "tags")) {
        rf_set(arena, fields, "tags", tags);
        rf_set(arena, fields, "tagsAll", tags);
    }
    found->observation.birth = rf_str(rf_op_pick(op, item, rf_get_str(op->calls, "birth")));
    const char *failed = failed_state(op, item);
    rf_set_str(arena, fields, RF_FAILED_STATE, failed);
    found->observation.presence =
        failed || is_in_state(op, item, "pending") ? RF_PENDING : RF_READY;
    return fields;
}

// Fills in the result, and gives atProvider.
static const rf_value *report(rf_operation *op, const rf_value *item) {
    rf_found *found = &op->result->found;
    rf_op_identify(op, item, rf_get_str(op->calls, "id"), found);
    rf_value *extras = rf_object(op->arena);
    bool has_extras = add_extras(op, extras);
    item = rf_op_complete(op, item);
    if (!item || !has_extras)
        return NULL;
    rf_value *fields = rf_merge(op->arena, extras, outline(op, item, found));
    if (op->hooks->describe && !op->hooks->describe(op, item, fields))
        return NULL;
    if (op->presence == RF_PENDING)
        found->observation.presence = RF_PENDING;
    found->observation.fields = rf_json(op->arena, fields);
    return fields;
}

static bool observe_singly(rf_operation *op) {
    const rf_value *item;
    op->result->found = (rf_found){0};
    if (!rf_op_fetch(op, &item))
        return false;
    if (item && op->presence != RF_FOREIGN)
        return report(op, item) != NULL;
    op->result->found.observation.presence = op->presence == RF_FOREIGN ? RF_FOREIGN : RF_ABSENT;
    return true;
}

static bool is_told_by_list(const rf_operation *op) {
    return op->kind->repeat == RF_REPEAT_BY_LIST && lacks_id(op);
}

// All that the object could be, by id.
static const rf_value *candidates(rf_operation *op) {
    const rf_reply *reply = try_read(op);
    if (!reply || (reply->fault && reply->fault != RF_FAULT_ABSENT && !rf_op_fail(op, reply)))
        return NULL;
    return rf_group_by(op->arena, reply->fault ? NULL : items_in(op, reply->value),
                       rf_get_str(op->calls, "id"));
}

static bool list_before(rf_operation *op) {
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

// The kind's visibility window also allows for clocks that differ.
static bool is_too_young(rf_operation *op, const rf_value *item) {
    const char *text = rf_str(rf_op_pick(op, item, rf_get_str(op->calls, "made")));
    int64_t made = 0;
    return text && op->task->deadline && rf_time_parse(text, &made) &&
           made - op->kind->visibility > op->task->deadline;
}

static bool find_newcomer(rf_operation *op) {
    const rf_value *by_id = candidates(op), *before = op->task->observed;
    if (!by_id)
        return false;
    const rf_entry *newcomer = NULL;
    RF_EACH(each, by_id) {
        if (!before || rf_has_str(before, each->key) || is_too_young(op, rf_item(each->value, 0)))
            continue;
        if (newcomer)
            return rf_op_refuse(op, RF_FAULT_CONFLICT,
                                "both %s and %s are new, and either may be refold's: delete "
                                "the one that nobody uses",
                                newcomer->key, each->key);
        newcomer = each;
    }
    op->result->found.observation.presence = RF_ABSENT;
    return !newcomer || report(op, rf_item(newcomer->value, 0)) != NULL;
}

// Reports the object if a listing shows it. Gives false if the run has stopped.
static bool observe_shared(rf_operation *op, const rf_value **fields) {
    const rf_value *items = NULL, *item = NULL;
    if (!(op->hooks->recall ? op->hooks->recall(op, &items) : rf_op_batch(op, &items)))
        return false;
    item = items ? choose(op, items) : NULL;
    if (!item && op->listed_tags && !rf_op_fetch(op, &item))
        return false;
    if (!item || op->presence == RF_FOREIGN)
        return true;
    *fields = report(op, item);
    return *fields != NULL;
}

bool rf_op_observe(rf_operation *op) {
    if (is_told_by_list(op))
        return list_before(op);
    const rf_value *fields = NULL;
    if (!rf_op_list_tags(op) || !observe_shared(op, &fields))
        return false;
    // A listing by another call may lag or leave things out, so it can only say "no change".
    bool secondhand = op->hooks->recall || op->listed_tags;
    if (fields && (!secondhand || rf_equal(fields, op->task->observed))) {
        op->result->secondhand = secondhand;
        return true;
    }
    op->listed_tags = NULL;
    op->presence = RF_READY;
    return observe_singly(op);
}

// Without one, EC2 sends all that matches in one reply, which could be too large.
static const rf_value *page_size(rf_operation *op) {
    const rf_value *given = rf_get(read_step(op), "pageSize");
    if (given && rf_is_zero(given))
        return NULL;
    return rf_with(op->arena, NULL, "MaxResults", given ? given : rf_number(op->arena, USUAL_PAGE));
}

const rf_value *rf_op_filtered(rf_operation *op, const rf_value *filters) {
    const char *member = rf_get_str(read_step(op), "filters");
    const rf_value *output = rf_op_read(
        op, rf_get_str(read_step(op), "call"),
        filters ? rf_with(op->arena, page_size(op), member ? member : "Filters", filters) : NULL);
    return output ? items_in(op, output) : NULL;
}

static const rf_value *items_tagged(rf_operation *op, const char *key, const char *value) {
    rf_set_str(op->arena, op->variables, "tagKey", key);
    rf_set_str(op->arena, op->variables, "tagValue", value);
    const rf_value *filters =
        rf_op_params(op, "[{'Name': 'tag:${tagKey}', 'Values': ['$tagValue']}]");
    const rf_value *items = rf_op_filtered(op, filters);
    if (!items)
        return NULL;
    rf_value *tagged = rf_list(op->arena);
    RF_EACH(item, items)
        if (rf_eq(rf_get_str(rf_op_tags_of(op, item->value), key), value))
            rf_push(op->arena, tagged, item->value);
    return tagged;
}

bool rf_op_find(rf_operation *op) {
    if (is_told_by_list(op))
        return find_newcomer(op);
    if (!op->kind->listable || rf_blank(op->task->owner_tags.token))
        return observe_singly(op);
    const rf_value *tagged = items_tagged(op, RF_TAG_TOKEN, op->task->owner_tags.token);
    if (!tagged)
        return false;
    // Of twins, every worker picks the same one.
    const rf_value *by_id = rf_group_by(op->arena, tagged, rf_get_str(op->calls, "id"));
    if (!rf_count(by_id))
        return observe_singly(op);
    return report(op, rf_item(rf_begin(by_id)->value, 0)) != NULL;
}

static const char *key_locator(rf_operation *op, const rf_value *fields) {
    rf_value *locator = rf_object(op->arena);
    RF_EACH(name, op->kind->key)
        rf_set(op->arena, locator, rf_str(name->value), rf_get(fields, rf_str(name->value)));
    return rf_json(op->arena, locator);
}

bool rf_op_carries(rf_operation *op, const rf_value *item, const rf_value *tags) {
    const rf_value *own = rf_op_tags_of(op, item);
    RF_EACH(tag, tags)
        if (!rf_equal(rf_get(own, tag->key), tag->value))
            return false;
    return true;
}

bool rf_op_list(rf_operation *op) {
    if (op->task->tags)
        return rf_op_seek(op);
    if (!op->kind->listable)
        return rf_op_refuse(op, RF_FAULT_INVALID, "%s can't be listed by tag", op->kind->name);
    const rf_value *tagged = items_tagged(op, RF_TAG_LOG, op->task->owner_tags.log);
    if (!tagged)
        return false;
    rf_found *listed = RF_NEW(op->arena, rf_found, rf_count(tagged));
    op->result->listed = listed;
    RF_EACH(item, tagged) {
        rf_found *found = &listed[op->result->listed_count++];
        rf_op_identify(op, item->value, rf_get_str(op->calls, "id"), found);
        const rf_value *fields = outline(op, item->value, found);
        found->observation.fields = rf_json(op->arena, fields);
        found->locator = key_locator(op, fields);
    }
    return true;
}
