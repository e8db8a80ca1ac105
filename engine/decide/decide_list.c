// Finds what a create made where only a list from before and after can tell (`repeat: list`).
// Other resources may have made objects in the same parent meanwhile, and lost their replies too.
#include "engine/decide/decider.h"

#include "refold/meaning.h"

#include <string.h>

// What the other resources of the kind have to do with a parent's new objects.
typedef struct {
    rf_value *known;   // ids that were there before, or that a resource holds
    rf_value *befores; // of each rival's open create, the list from before
    bool must_wait;    // a rival may yet hear its reply, or has the first choice
} neighbours;

static bool has_same_parent(const rf_decider *d, const rf_task *task, const rf_intent *other) {
    const rf_value *inputs = rf_json_read(d->arena, other->inputs);
    const rf_field *all = &d->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (field->immutable && field->reference &&
            !rf_equal(rf_normal(d->arena, field, rf_get(inputs, field->name)),
                      rf_normal(d->arena, field, rf_get(task->inputs, field->name))))
            return false;
    return rf_eq(other->identity.account, task->identity.account) &&
           rf_eq(other->identity.region, task->identity.region);
}

static neighbours survey(const rf_decider *d, const rf_task *task, const rf_value *listed) {
    const rf_state *state = d->view->state;
    neighbours n = {.known = rf_is(task->observed, RF_LIST) ? rf_edit(d->arena, task->observed)
                                                            : rf_list(d->arena),
                    .befores = rf_list(d->arena)};
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *other = state->resources[i];
        if (other == d->resource || rf_kind_of_key(d->view->catalog, other->key) != d->kind)
            continue;
        for (const rf_object_state *object = other->objects; object; object = object->next)
            if (object->origin != RF_BY_WATCHING && rf_has_str(listed, object->identity.id))
                rf_push(d->arena, n.known, rf_string(d->arena, object->identity.id));
        const rf_intent *intent = other->intent;
        if (!intent || intent->verb != RF_CREATE || !has_same_parent(d, task, intent))
            continue;
        const rf_value *before = rf_json_read(d->arena, intent->before);
        rf_push(d->arena, n.befores, before ? before : rf_list(d->arena));
        n.must_wait |=
            strcmp(other->key, d->resource->key) < 0 ||
            d->read_at < intent->attempts[intent->attempt_count - 1].deadline + d->window;
    }
    return n;
}

// Objects whose replies were lost are all alike, so it takes the one that the fewest rivals could.
static const char *least_wanted(const neighbours *n, const rf_value *newcomers) {
    const char *best = NULL;
    size_t most = 0;
    RF_EACH(each, newcomers) {
        size_t unable = 0;
        RF_EACH(before, n->befores)
            unable += rf_has_str(before->value, rf_str(each->value));
        if (!best || unable > most) {
            best = rf_str(each->value);
            most = unable;
        }
    }
    return best;
}

static const rf_value *without(const rf_decider *d, const rf_value *ids, const rf_value *unwanted) {
    rf_value *rest = rf_list(d->arena);
    RF_EACH(each, ids)
        if (!rf_has_str(unwanted, rf_str(each->value)))
            rf_push(d->arena, rest, each->value);
    return rest;
}

const rf_result *rf_find_by_list(rf_decider *d, rf_task task) {
    task.type = RF_TASK_READ;
    const rf_result *list = rf_look(d, "list", &task);
    // An intent precedes its object, so past the barrier the state has the maker of each one
    // listed.
    if (!list || !rf_pass_barrier(d))
        return NULL;
    const rf_value *listed = rf_json_read(d->arena, list->found.observation.fields);
    neighbours n = survey(d, &task, listed);
    const rf_value *newcomers = without(d, listed, n.known);
    if (!rf_count(newcomers))
        return list;
    const rf_result *result = NULL;
    if (!n.must_wait) {
        // More of them than creates is for the adapter to sort out, or to report.
        const char *own = least_wanted(&n, newcomers);
        RF_EACH(each, rf_count(newcomers) <= 1 + rf_count(n.befores) ? newcomers : NULL)
            if (!rf_eq(rf_str(each->value), own))
                rf_push(d->arena, n.known, each->value);
        task.type = RF_TASK_FIND;
        task.observed = n.known;
        if (!(result = rf_look(d, "find", &task)))
            return NULL;
    }
    if (result && (result->found.observation.presence == RF_ABSENT ||
                   rf_has_str(newcomers, result->found.id)))
        return result;
    rf_poll(d, d->resource->intent->time, RF_NEVER);
    return NULL;
}
