// Finds the object that a create made after its reply was lost. For a kind with `repeat: list`,
// such as an IAM user's access keys, the only way is to compare lists from before and after the
// create. Other resources, called rivals here, may have created objects under the same parent
// meanwhile, and lost their replies too.
#include "engine/decide/rules.h"

#include "refold/meaning.h"

#include <string.h>

typedef struct {
    rf_value *known_ids;    // listed before this create, or held by some resource
    rf_value *lists_before; // for each rival with an open create, the ids listed before that create
    bool must_wait;         // a rival may still get its reply, or has the first choice
} rivals;

static bool has_same_parent(const rf_decider *d, const rf_task *task, const rf_intent *other) {
    const rf_value *inputs = rf_json_read(d->arena, other->inputs);
    RF_EACH_FIELD(field, d->kind)
        if (field->immutable && field->reference &&
            !rf_equal(rf_normal(d->arena, field, rf_get(inputs, field->name)),
                      rf_normal(d->arena, field, rf_get(task->inputs, field->name))))
            return false;
    return rf_eq(other->identity.account, task->identity.account) &&
           rf_eq(other->identity.region, task->identity.region);
}

static rivals find_rivals(const rf_decider *d, const rf_task *task, const rf_value *listed,
                          int64_t listed_at) {
    const rf_state *state = d->view->state;
    rivals found = {.known_ids = rf_is(task->observed, RF_LIST) ? rf_edit(d->arena, task->observed)
                                                                : rf_list(d->arena),
                    .lists_before = rf_list(d->arena)};
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *other = state->resources[i];
        if (other == d->resource || rf_kind_of_key(d->view->catalog, other->key) != d->kind)
            continue;
        for (const rf_object_state *object = other->objects; object; object = object->next)
            if (object->origin != RF_BY_WATCHING && rf_has_str(listed, object->identity.id))
                rf_push(d->arena, found.known_ids, rf_string(d->arena, object->identity.id));
        const rf_intent *intent = other->intent;
        if (!intent || intent->verb != RF_CREATE || !has_same_parent(d, task, intent))
            continue;
        const rf_value *before = rf_json_read(d->arena, intent->before);
        rf_push(d->arena, found.lists_before, before ? before : rf_list(d->arena));
        found.must_wait |=
            strcmp(other->key, d->resource->key) < 0 ||
            listed_at < intent->attempts[intent->attempt_count - 1].deadline + d->window;
    }
    return found;
}

// Objects whose replies were lost are interchangeable. Take the id that the fewest rivals could
// have made: a rival didn't make an object that it had listed before its create.
static const char *least_contested(const rivals *others, const rf_value *new_ids) {
    const char *best = NULL;
    size_t most_ruled_out = 0;
    RF_EACH(id, new_ids) {
        size_t ruled_out = 0;
        RF_EACH(before, others->lists_before)
            ruled_out += rf_has_str(before->value, rf_str(id->value));
        if (!best || ruled_out > most_ruled_out) {
            best = rf_str(id->value);
            most_ruled_out = ruled_out;
        }
    }
    return best;
}

static const rf_value *without(const rf_decider *d, const rf_value *ids, const rf_value *unwanted) {
    rf_value *rest = rf_list(d->arena);
    RF_EACH(id, ids)
        if (!rf_has_str(unwanted, rf_str(id->value)))
            rf_push(d->arena, rest, id->value);
    return rest;
}

// The ids that RF_TASK_FIND is to pass over. If there are more new ids than open creates, someone
// else made an object, and the adapter gets all the new ids to choose from or to report.
static const rf_value *ids_to_skip(const rf_decider *d, const rivals *others,
                                   const rf_value *new_ids) {
    rf_value *skipped = rf_edit(d->arena, others->known_ids);
    if (rf_count(new_ids) > 1 + rf_count(others->lists_before))
        return skipped;
    const char *own = least_contested(others, new_ids);
    RF_EACH(id, new_ids)
        if (!rf_eq(rf_str(id->value), own))
            rf_push(d->arena, skipped, id->value);
    return skipped;
}

RF_RULE rf_find_by_list(rf_decider *d, rf_task task, const rf_read_result **read) {
    task.type = RF_TASK_READ;
    RF_TRY(rf_read(d, "list", &task, read));
    // An intent is journalled before its object exists. So after a barrier, the state knows of
    // every create that could have made a listed object.
    RF_TRY(rf_wait_for_barrier(d));
    const rf_value *listed = rf_json_read(d->arena, (*read)->result.found.observation.fields);
    rivals others = find_rivals(d, &task, listed, (*read)->asked);
    const rf_value *new_ids = without(d, listed, others.known_ids);
    if (!rf_count(new_ids))
        return RF_GO_ON;
    if (others.must_wait)
        return rf_poll(d, d->resource->intent->time, RF_NEVER);

    task.type = RF_TASK_FIND;
    task.observed = ids_to_skip(d, &others, new_ids);
    RF_TRY(rf_read(d, "find", &task, read));
    const rf_found *found = &(*read)->result.found;
    if (found->observation.presence != RF_ABSENT && !rf_has_str(new_ids, found->id))
        return rf_poll(d, d->resource->intent->time, RF_NEVER); // it is newer than the list
    return RF_GO_ON;
}
