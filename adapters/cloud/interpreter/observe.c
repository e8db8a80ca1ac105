// Turns an item into an observation: the object's identity, its atProvider and its readiness.
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/origin.h"

#include <string.h>

enum { LONGEST_REASON = 300 };

// The first entry of `ready` that doesn't list the state that the item shows, or NULL. Clouds add
// states, and one that the table doesn't know must not pass for a good one.
static const rf_state_test *unlisted_state(const rf_operation *op, const rf_value *item) {
    RF_EACH_OF(test, op->table->ready)
        if (rf_at(item, test->path) && !rf_state_of(item, (rf_state_tests){test, 1}))
            return test;
    return NULL;
}

static const char *state_in_words(rf_operation *op, const rf_value *item,
                                  const rf_state_test *test) {
    if (test->words)
        return rf_state_words(test, item);
    const char *reason = test->reason ? rf_str(rf_at(item, test->reason)) : NULL;
    return rf_format(op->arena, "its %s is %s%s%s", test->path,
                     rf_text_of(op->arena, rf_at(item, test->path)), reason ? ": " : "",
                     rf_one_line(op->arena, reason, LONGEST_REASON));
}

// Describes the item's failed state in one line. NULL if the item hasn't failed, or is also
// pending.
static const char *failed_state(rf_operation *op, const rf_value *item) {
    const rf_state_test *failed = rf_state_of(item, op->table->failed);
    failed = failed ? failed : unlisted_state(op, item);
    if (!failed || rf_state_of(item, op->table->pending))
        return NULL;
    return state_in_words(op, item, failed);
}

static bool is_settling(const rf_operation *op, const rf_value *item) {
    const rf_settling *settling = &op->table->settling;
    const char *made =
        rf_state_of(item, settling->states) ? rf_str(rf_at(item, settling->since)) : NULL;
    int64_t time;
    return made && rf_time_parse(made, &time) && rf_job_now(op->job) < time + settling->period;
}

// Makes the table's `extras` reads. A sweep reuses their last values instead.
static bool add_extras(rf_operation *op, rf_value *fields) {
    const rf_value *remembered = rf_op_remembered(op);
    bool all_answered = true;
    RF_EACH_OF(extra, op->table->extras) {
        const rf_value *value = rf_get(remembered, extra->name);
        if (!remembered) {
            const rf_reply *reply = rf_op_read_further(op, extra);
            all_answered &= reply != NULL;
            if (reply && !reply->fault)
                value = rf_at(reply->value, extra->at);
        }
        rf_set(op->arena, fields, extra->name, value);
    }
    return all_answered;
}

// Moves refold's owner tags into the observation, and shows the other tags in atProvider.
static void show_tags(rf_operation *op, const rf_value *item, rf_value *fields,
                      rf_observation *observation) {
    const char *field = op->table->tags.field;
    rf_value *tags = rf_op_tags_of(op, item);
    observation->owner_tags = rf_take_owner_tags(op->arena, tags);
    if (!field)
        return;
    rf_hide_origin_tags(op->arena, rf_get(op->task->inputs, field), &observation->owner_tags, tags);
    rf_set(op->arena, fields, field, tags);
}

rf_value *rf_op_outline(rf_operation *op, const rf_value *item, rf_found *found) {
    const rf_table *table = op->table;
    rf_value *fields = rf_object(op->arena);
    RF_EACH_OF(mapping, table->mappings)
        rf_set(op->arena, fields, mapping->field->name, rf_op_read_field(op, mapping->field, item));
    rf_set_str(op->arena, fields, "id", found->id);
    RF_EACH(entry, table->status) {
        const rf_value *value = rf_op_pick(op, item, rf_str(entry->value));
        if (strpbrk(entry->key, ".["))
            rf_set_at(op->arena, fields, entry->key, value);
        else
            rf_set(op->arena, fields, entry->key, value);
    }
    show_tags(op, item, fields, &found->observation);
    if (table->dialect->describe)
        table->dialect->describe(op, fields);

    const char *failed = failed_state(op, item);
    rf_set_str(op->arena, fields, RF_FAILED_STATE, is_settling(op, item) ? NULL : failed);
    found->observation.birth = rf_str(rf_op_pick(op, item, table->birth));
    found->observation.presence =
        failed || rf_state_of(item, table->pending) ? RF_PENDING : RF_READY;
    return fields;
}

// Completes an outline with the table's forms, and then with its hook.
static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_switches_describe(op, item, fields);
    rf_queued_describe(op, item, fields);
    rf_respellings_describe(op, fields);
    return !op->hooks->describe || op->hooks->describe(op, item, fields);
}

const rf_value *rf_op_shown(rf_operation *op, const rf_value *item) {
    rf_value *fields = item ? rf_op_outline(op, item, &(rf_found){0}) : NULL;
    if (!fields || !describe(op, item, fields))
        return NULL;
    rf_set(op->arena, op->variables, "shown", fields);
    return fields;
}

// Whether a `pending` path with [*] matches, as it does while a DynamoDB index is being built. A
// pending part, unlike a pending object, doesn't hide the object's failed state.
static bool has_a_pending_part(rf_operation *op, const rf_value *item) {
    RF_EACH_OF(test, op->table->pending)
        RF_EACH(state, strstr(test->path, "[*]") ? rf_op_pick(op, item, test->path) : NULL)
            if (rf_has_str(test->values, rf_str(state->value)))
                return true;
    return false;
}

// Some creates take no tags, so the new object lacks the token tag. When refold looks for such an
// object after a lost reply, the client token that the item shows (`showsToken`) is used instead.
static void note_token(rf_operation *op, const rf_value *item, rf_owner_tags *owner_tags) {
    if (op->task->type != RF_TASK_FIND || !op->table->shows_token || !rf_blank(owner_tags->token))
        return;
    if (rf_eq(rf_str(rf_op_pick(op, item, op->table->shows_token)), op->task->token))
        owner_tags->token = op->task->token;
}

const rf_value *rf_op_report(rf_operation *op, const rf_value *item) {
    rf_found *found = &op->result->found;
    rf_op_identify(op, item, op->table->id, found);
    rf_value *extras = rf_object(op->arena);
    bool has_extras = add_extras(op, extras);
    item = rf_op_complete(op, item);
    if (!item || !has_extras)
        return NULL;
    item = rf_picks_add(op, item);
    rf_value *fields = rf_merge(op->arena, extras, rf_op_outline(op, item, found));
    if (!describe(op, item, fields))
        return NULL;
    note_token(op, item, &found->observation.owner_tags);
    if (!rf_token_record_note(op, &found->observation.owner_tags))
        return NULL;
    if (op->presence == RF_PENDING || has_a_pending_part(op, item))
        found->observation.presence = RF_PENDING;
    found->observation.fields = rf_json(op->arena, fields);
    return fields;
}

// The fields of an absent object: how it ended, if the cloud still lists it and the table says
// where the reason is.
static const char *fields_of_remains(rf_operation *op) {
    const rf_state_test *gone = op->remains ? rf_state_of(op->remains, op->table->gone) : NULL;
    if (!gone || !gone->reason)
        return NULL;
    const rf_value *words = rf_string(op->arena, state_in_words(op, op->remains, gone));
    return rf_json(op->arena, rf_with(op->arena, NULL, RF_FAILED_STATE, words));
}

bool rf_op_observe_singly(rf_operation *op) {
    const rf_value *item;
    op->result->found = (rf_found){0};
    if (!rf_op_fetch(op, &item))
        return false;
    if (item && op->presence != RF_FOREIGN)
        return rf_op_report(op, item) != NULL;
    op->result->found.observation.presence = op->presence == RF_FOREIGN ? RF_FOREIGN : RF_ABSENT;
    op->result->found.observation.fields = fields_of_remains(op);
    return true;
}

static bool read_with_peers(rf_operation *op, const rf_value **items) {
    if (op->hooks->recall)
        return op->hooks->recall(op, items);
    if (op->table->read.list.request.call)
        return rf_op_listed(op, items);
    return op->table->sweep ? rf_sweep_items(op, items) : rf_op_batch(op, items);
}

// Reports the object if a read that it shares with its peers shows it. Otherwise leaves *fields
// NULL.
static bool observe_shared(rf_operation *op, const rf_value **fields) {
    const rf_value *items = NULL;
    if (!read_with_peers(op, &items))
        return false;
    const rf_value *item = items ? rf_op_choose(op, items) : NULL;
    if (!item && op->listed_tags && !rf_op_fetch(op, &item))
        return false;
    if (!item || op->presence == RF_FOREIGN)
        return true;
    *fields = rf_op_report(op, item);
    return *fields != NULL;
}

bool rf_op_observe(rf_operation *op) {
    if (rf_get(op->task->result, "kept")) { // a delete has let go of it: see `delete.keptBy`
        op->result->found.observation.presence = RF_ABSENT;
        return true;
    }
    if (rf_op_is_found_by_listing(op))
        return rf_op_list_before_create(op);
    const rf_dialect *dialect = op->table->dialect;
    const rf_value *fields = NULL;
    if ((dialect->list_tags && !dialect->list_tags(op)) || !observe_shared(op, &fields))
        return false;
    // A listing by another call may lag or leave things out. It is believed if it shows no change;
    // any difference is confirmed by a single read.
    bool secondhand = op->hooks->recall || op->table->sweep || op->listed_tags;
    if (fields && (!secondhand || rf_equal(fields, op->task->observed))) {
        op->result->secondhand = secondhand;
        return true;
    }
    op->listed_tags = NULL;
    op->presence = RF_READY;
    return rf_op_observe_singly(op);
}
