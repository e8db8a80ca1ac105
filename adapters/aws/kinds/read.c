// Reads, finds and lists objects, and turns them into sightings.
#include "adapters/aws/kinds/operation.h"

#include "adapters/cloud/origin.h"

#include <string.h>

enum { LONGEST_REASON = 300, USUAL_PAGE = 1000 };

static const rf_value *read_step(const rf_operation *e) {
    return rf_get(e->calls, "read");
}

static bool lacks_id(const rf_operation *e) {
    return e->kind->naming == RF_NAMED_BY_CLOUD && rf_blank(e->task->identity.id);
}

// The path at which the item is in a state under the table's `pending`, `failed` or `gone`, or
// NULL.
static const char *state_path(rf_operation *e, const rf_value *item, const char *states) {
    RF_EACH(state, rf_get(e->calls, states)) {
        const rf_value *value = rf_at(item, state->key);
        if (rf_true(state->value) ? !rf_is_zero(value) : rf_has_str(state->value, rf_str(value)))
            return state->key;
    }
    return NULL;
}

static bool is_in_state(rf_operation *e, const rf_value *item, const char *states) {
    return state_path(e, item, states) != NULL;
}

// One line on the item's failed state, or NULL if it is in none or is still changing.
static const char *failed_state(rf_operation *e, const rf_value *item) {
    const char *path = state_path(e, item, "failed");
    if (!path || is_in_state(e, item, "pending"))
        return NULL;
    const char *reason =
        rf_str(rf_at(item, rf_bytes_of(rf_get_str(rf_get(e->calls, "reasons"), path)).data));
    return rf_format(e->arena, "its %s is %s%s%s", path, rf_text_of(e->arena, rf_at(item, path)),
                     reason ? ": " : "", rf_one_line(e->arena, reason, LONGEST_REASON));
}

// The items in a read's reply, without those that are gone.
static const rf_value *items_in(rf_operation *e, const rf_value *output) {
    const char *lift = rf_get_str(read_step(e), "lift");
    rf_value *items = rf_list(e->arena);
    RF_EACH(each, rf_op_items(e, output, rf_get(read_step(e), "items"))) {
        const rf_value *item =
            lift ? rf_merge(e->arena, each->value, rf_at(each->value, lift)) : each->value;
        if (!is_in_state(e, item, "gone"))
            rf_push(e->arena, items, item);
    }
    return items;
}

// A filter may be ignored or read as a pattern, so what comes back is always checked here.
static bool is_ours(rf_operation *e, const rf_value *item) {
    const rf_value *id = rf_op_pick(e, item, rf_get_str(e->calls, "id"));
    if (e->kind->naming == RF_NAMED_BY_CLOUD && !lacks_id(e))
        return rf_eq(rf_str(id), e->task->identity.id);
    RF_EACH(name, e->kind->key) {
        const rf_field *field = rf_field_named(&e->kind->for_provider, rf_str(name->value));
        if (field && !rf_op_same(e, field->name, rf_op_var(e, field->name),
                                 rf_op_read_field(e, field, item)))
            return false;
    }
    return true;
}

static const rf_value *choose(rf_operation *e, const rf_value *items) {
    if (e->code->choose)
        return e->code->choose(e, items);
    RF_EACH(outer, items) {
        const rf_value *inner = rf_op_items(e, outer->value, rf_get(read_step(e), "within"));
        RF_EACH(item, inner)
            if (is_ours(e, item->value) && !is_in_state(e, item->value, "gone"))
                return item->value;
    }
    return NULL;
}

static const rf_reply *try_read(rf_operation *e) {
    const rf_value *step = read_step(e), *by_key = lacks_id(e) ? rf_get(step, "byKey") : NULL;
    return rf_op_try(e, rf_get_str(step, "call"),
                     by_key ? rf_op_fill(e, by_key) : rf_op_with(e, step));
}

// An item that lacks its id, or the list that the object would be in, may be or hold the object.
static bool can_be_ruled_out(rf_operation *e, const rf_value *items) {
    const char *within = rf_get_str(read_step(e), "within"), *id = rf_get_str(e->calls, "id");
    const char *path = within ? within : e->kind->naming == RF_NAMED_BY_CLOUD ? id : NULL;
    RF_EACH(item, items)
        if (path && !strchr(path, '$') && !rf_at(item->value, path))
            return rf_op_refuse(
                e, RF_FAULT_UNKNOWN,
                "%s: an item of the reply has no %s; if this lasts, check the endpoint",
                rf_get_str(read_step(e), "call"), path);
    return true;
}

bool rf_op_fetch(rf_operation *e, const rf_value **item) {
    *item = NULL;
    if (e->code->fetch)
        return e->code->fetch(e, item);
    if (lacks_id(e) && !rf_count(e->kind->key))
        return true;
    const rf_reply *reply = try_read(e);
    if (!reply)
        return false;
    if (reply->fault)
        return reply->fault == RF_FAULT_ABSENT || rf_op_fail(e, reply);
    const rf_value *items = items_in(e, reply->value);
    *item = choose(e, items);
    return *item || can_be_ruled_out(e, items);
}

const rf_value *rf_op_existing(rf_operation *e) {
    const rf_value *item;
    if (!rf_op_fetch(e, &item))
        return NULL;
    if (!item || e->presence == RF_FOREIGN) {
        rf_op_refuse(e, RF_FAULT_ABSENT, "the %s doesn't exist in this account", e->kind->name);
        return NULL;
    }
    rf_set(e->arena, e->variables, "item", item);
    return item;
}

bool rf_op_vacant(rf_operation *e) {
    const rf_value *item;
    if (!rf_op_fetch(e, &item))
        return false;
    return !item ||
           rf_op_refuse(e, RF_FAULT_CONFLICT,
                        "the %s exists already; adopt it, or choose another name", e->kind->name);
}

const rf_value *rf_op_remembered(const rf_operation *e) {
    const rf_task *task = e->task;
    bool same =
        !rf_blank(task->identity.id) && rf_eq(rf_get_str(task->observed, "id"), task->identity.id);
    return task->background && same ? task->observed : NULL;
}

// A further read of an object that was just seen. That it misses proves no absence.
static const rf_reply *read_further(rf_operation *e, const rf_value *step, bool may_be_denied) {
    const rf_reply *reply = rf_op_try(e, rf_get_str(step, "call"), rf_op_with(e, step));
    if (!reply || !reply->fault || (may_be_denied && reply->fault == RF_FAULT_DENIED))
        return reply;
    if (rf_has_str(rf_get(step, "empty"), reply->code))
        return reply;
    rf_op_fail(e, reply);
    if (e->result->fault == RF_FAULT_ABSENT)
        e->result->fault = RF_FAULT_NOT_YET;
    return NULL;
}

static bool is_needed(const rf_operation *e, const rf_value *step) {
    if (e->listed_tags && rf_true(rf_get(step, "justTags")))
        return false;
    const rf_value *fields = rf_get(step, "for");
    RF_EACH(name, fields)
        if (rf_get(e->task->inputs, rf_str(name->value)))
            return true;
    return !fields;
}

const rf_value *rf_op_complete(rf_operation *e, const rf_value *item) {
    rf_set(e->arena, e->variables, "item", item);
    RF_EACH(step, rf_get(e->calls, "also")) {
        if (!is_needed(e, step->value))
            continue;
        const rf_value *output = NULL;
        if (rf_op_read_shared(e, step->value, &output) && !output) {
            const rf_reply *reply = read_further(e, step->value, false);
            output = reply ? reply->value : NULL;
        }
        item = output ? rf_merge(e->arena, item, output) : item;
    }
    return e->waiting || e->result->fault ? NULL : item;
}

// The table's `extras`: reads that only add to the status. Sweeps don't repeat them.
static bool add_extras(rf_operation *e, rf_value *fields) {
    const rf_value *remembered = rf_op_remembered(e);
    bool whole = true;
    RF_EACH(extra, rf_get(e->calls, "extras")) {
        const rf_value *value = rf_get(remembered, extra->key);
        if (!remembered) {
            const rf_reply *reply = read_further(e, extra->value, true);
            whole &= reply != NULL;
            if (reply && !reply->fault)
                value = rf_at(reply->value, rf_get_str(extra->value, "at"));
        }
        rf_set(e->arena, fields, extra->key, value);
    }
    return whole;
}

void rf_op_identify(rf_operation *e, const rf_value *item, const char *id_path, rf_found *found) {
    const char *id = rf_str(rf_op_pick(e, item, id_path));
    if (e->kind->naming == RF_NAMED_BY_USER)
        id = rf_op_text(e, RF_NAME_INPUT);
    else if (e->kind->naming == RF_NAMED_BY_KEY && !rf_blank(e->task->identity.id))
        id = e->task->identity.id;
    found->id = id;
    rf_set_str(e->arena, e->variables, "id", id);

    const rf_value *names = rf_get(e->calls, "locator");
    if (!names)
        return;
    rf_value *locator = rf_edit(e->arena, rf_json_read(e->arena, e->task->identity.locator));
    RF_EACH(name, names)
        rf_set(e->arena, locator, rf_str(name->value), rf_op_var(e, rf_str(name->value)));
    found->locator = rf_json(e->arena, locator);
}

// What the item alone says, without further reads.
static rf_value *outline(rf_operation *e, const rf_value *item, rf_found *found) {
    rf_arena *arena = e->arena;
    rf_value *fields = rf_object(arena);
    const rf_field *all = &e->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        rf_set(arena, fields, field->name, rf_op_read_field(e, field, item));
    RF_EACH(entry, rf_get(e->calls, "status"))
        rf_set(arena, fields, entry->key, rf_op_pick(e, item, rf_str(entry->value)));
    rf_set_str(arena, fields, "id", found->id);
    rf_set(arena, fields, "region", e->kind->global ? NULL : rf_op_var(e, "region"));

    rf_value *tags = rf_op_tags_of(e, item);
    found->observation.owner_tags = rf_take_owner_tags(arena, tags);
    rf_hide_origin_tags(arena, rf_get(e->task->inputs, "tags"), &found->observation.owner_tags,
                        tags);
    if (rf_field_named(all, "tags")) {
        rf_set(arena, fields, "tags", tags);
        rf_set(arena, fields, "tagsAll", tags);
    }
    found->observation.birth = rf_str(rf_op_pick(e, item, rf_get_str(e->calls, "birth")));
    const char *failed = failed_state(e, item);
    rf_set_str(arena, fields, RF_FAILED_STATE, failed);
    found->observation.presence = failed || is_in_state(e, item, "pending") ? RF_PENDING : RF_READY;
    return fields;
}

// Fills in the result, and gives atProvider.
static const rf_value *report(rf_operation *e, const rf_value *item) {
    rf_found *found = &e->result->found;
    rf_op_identify(e, item, rf_get_str(e->calls, "id"), found);
    rf_value *extras = rf_object(e->arena);
    bool has_extras = add_extras(e, extras);
    item = rf_op_complete(e, item);
    if (!item || !has_extras)
        return NULL;
    rf_value *fields = rf_merge(e->arena, extras, outline(e, item, found));
    if (e->code->describe && !e->code->describe(e, item, fields))
        return NULL;
    if (e->presence == RF_PENDING)
        found->observation.presence = RF_PENDING;
    found->observation.fields = rf_json(e->arena, fields);
    return fields;
}

static bool observe_singly(rf_operation *e) {
    const rf_value *item;
    e->result->found = (rf_found){0};
    if (!rf_op_fetch(e, &item))
        return false;
    if (item && e->presence != RF_FOREIGN)
        return report(e, item) != NULL;
    e->result->found.observation.presence = e->presence == RF_FOREIGN ? RF_FOREIGN : RF_ABSENT;
    return true;
}

static bool is_told_by_list(const rf_operation *e) {
    return e->kind->repeat == RF_REPEAT_BY_LIST && lacks_id(e);
}

// All that the object could be, by id.
static const rf_value *candidates(rf_operation *e) {
    const rf_reply *reply = try_read(e);
    if (!reply || (reply->fault && reply->fault != RF_FAULT_ABSENT && !rf_op_fail(e, reply)))
        return NULL;
    return rf_group_by(e->arena, reply->fault ? NULL : items_in(e, reply->value),
                       rf_get_str(e->calls, "id"));
}

static bool list_before(rf_operation *e) {
    const rf_value *by_id = candidates(e);
    if (!by_id)
        return false;
    rf_value *ids = rf_list(e->arena);
    RF_EACH(each, by_id)
        rf_push(e->arena, ids, rf_string(e->arena, each->key));
    e->result->found.observation =
        (rf_observation){.presence = RF_ABSENT, .fields = rf_json(e->arena, ids)};
    return true;
}

// The kind's visibility window also allows for clocks that differ.
static bool is_too_young(rf_operation *e, const rf_value *item) {
    const char *text = rf_str(rf_op_pick(e, item, rf_get_str(e->calls, "made")));
    int64_t made = 0;
    return text && e->task->deadline && rf_time_parse(text, &made) &&
           made - e->kind->visibility > e->task->deadline;
}

static bool find_newcomer(rf_operation *e) {
    const rf_value *by_id = candidates(e), *before = e->task->observed;
    if (!by_id)
        return false;
    const rf_entry *newcomer = NULL;
    RF_EACH(each, by_id) {
        if (!before || rf_has_str(before, each->key) || is_too_young(e, rf_item(each->value, 0)))
            continue;
        if (newcomer)
            return rf_op_refuse(e, RF_FAULT_CONFLICT,
                                "both %s and %s are new, and either may be refold's: delete "
                                "the one that nobody uses",
                                newcomer->key, each->key);
        newcomer = each;
    }
    e->result->found.observation.presence = RF_ABSENT;
    return !newcomer || report(e, rf_item(newcomer->value, 0)) != NULL;
}

// Reports the object if a listing shows it. Gives false if the run has stopped.
static bool observe_shared(rf_operation *e, const rf_value **fields) {
    const rf_value *items = NULL, *item = NULL;
    if (!(e->code->recall ? e->code->recall(e, &items) : rf_op_batch(e, &items)))
        return false;
    item = items ? choose(e, items) : NULL;
    if (!item && e->listed_tags && !rf_op_fetch(e, &item))
        return false;
    if (!item || e->presence == RF_FOREIGN)
        return true;
    *fields = report(e, item);
    return *fields != NULL;
}

bool rf_op_observe(rf_operation *e) {
    if (is_told_by_list(e))
        return list_before(e);
    const rf_value *fields = NULL;
    if (!rf_op_list_tags(e) || !observe_shared(e, &fields))
        return false;
    // A listing by another call may lag or leave things out, so it can only say "no change".
    bool secondhand = e->code->recall || e->listed_tags;
    if (fields && (!secondhand || rf_equal(fields, e->task->observed))) {
        e->result->secondhand = secondhand;
        return true;
    }
    e->listed_tags = NULL;
    e->presence = RF_READY;
    return observe_singly(e);
}

// Without one, EC2 sends all that matches in one reply, which could be too large.
static const rf_value *page_size(rf_operation *e) {
    const rf_value *given = rf_get(read_step(e), "pageSize");
    if (given && rf_is_zero(given))
        return NULL;
    return rf_with(e->arena, NULL, "MaxResults", given ? given : rf_number(e->arena, USUAL_PAGE));
}

const rf_value *rf_op_filtered(rf_operation *e, const rf_value *filters) {
    const char *member = rf_get_str(read_step(e), "filters");
    const rf_value *output = rf_op_read(
        e, rf_get_str(read_step(e), "call"),
        filters ? rf_with(e->arena, page_size(e), member ? member : "Filters", filters) : NULL);
    return output ? items_in(e, output) : NULL;
}

static const rf_value *items_tagged(rf_operation *e, const char *key, const char *value) {
    rf_set_str(e->arena, e->variables, "tagKey", key);
    rf_set_str(e->arena, e->variables, "tagValue", value);
    const rf_value *filters =
        rf_op_params(e, "[{'Name': 'tag:${tagKey}', 'Values': ['$tagValue']}]");
    const rf_value *items = rf_op_filtered(e, filters);
    if (!items)
        return NULL;
    rf_value *tagged = rf_list(e->arena);
    RF_EACH(item, items)
        if (rf_eq(rf_get_str(rf_op_tags_of(e, item->value), key), value))
            rf_push(e->arena, tagged, item->value);
    return tagged;
}

bool rf_op_find(rf_operation *e) {
    if (is_told_by_list(e))
        return find_newcomer(e);
    if (!e->kind->listable || rf_blank(e->task->owner_tags.token))
        return observe_singly(e);
    const rf_value *tagged = items_tagged(e, RF_TAG_TOKEN, e->task->owner_tags.token);
    if (!tagged)
        return false;
    // Of twins, every worker picks the same one.
    const rf_value *by_id = rf_group_by(e->arena, tagged, rf_get_str(e->calls, "id"));
    if (!rf_count(by_id))
        return observe_singly(e);
    return report(e, rf_item(rf_begin(by_id)->value, 0)) != NULL;
}

static const char *key_locator(rf_operation *e, const rf_value *fields) {
    rf_value *locator = rf_object(e->arena);
    RF_EACH(name, e->kind->key)
        rf_set(e->arena, locator, rf_str(name->value), rf_get(fields, rf_str(name->value)));
    return rf_json(e->arena, locator);
}

bool rf_op_carries(rf_operation *e, const rf_value *item, const rf_value *tags) {
    const rf_value *own = rf_op_tags_of(e, item);
    RF_EACH(tag, tags)
        if (!rf_equal(rf_get(own, tag->key), tag->value))
            return false;
    return true;
}

bool rf_op_list(rf_operation *e) {
    if (e->task->tags)
        return rf_op_seek(e);
    if (!e->kind->listable)
        return rf_op_refuse(e, RF_FAULT_INVALID, "%s can't be listed by tag", e->kind->name);
    const rf_value *tagged = items_tagged(e, RF_TAG_LOG, e->task->owner_tags.log);
    if (!tagged)
        return false;
    rf_found *listed = RF_NEW(e->arena, rf_found, rf_count(tagged));
    e->result->listed = listed;
    RF_EACH(item, tagged) {
        rf_found *found = &listed[e->result->listed_count++];
        rf_op_identify(e, item->value, rf_get_str(e->calls, "id"), found);
        const rf_value *fields = outline(e, item->value, found);
        found->observation.fields = rf_json(e->arena, fields);
        found->locator = key_locator(e, fields);
    }
    return true;
}
