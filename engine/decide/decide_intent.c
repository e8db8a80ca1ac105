// Settles a write whose outcome is unknown: by looking, before anything is sent again.
#include "engine/decide/decider.h"

enum { MOST_ATTEMPTS = 8 };

// The latest deadline of the attempts that are unanswered, or that may have had an effect.
static int64_t last_deadline(const rf_intent *intent, bool only_unanswered) {
    int64_t last = 0;
    for (const rf_attempt *a = intent->attempts; a < intent->attempts + intent->attempt_count; a++)
        if (a->outcome == RF_UNKNOWN && !(only_unanswered && a->answered) && a->deadline > last)
            last = a->deadline;
    return last;
}

static const rf_failure *own_failure(const rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    bool removes = intent->verb == RF_DELETE || intent->verb == RF_ORPHAN;
    const rf_failure *failure =
        removes ? rf_object_find(d->resource, intent->object)->failure : d->resource->failure;
    return failure && failure->offset >= intent->offset ? failure : NULL;
}

static bool is_worth_retrying(const rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    const rf_failure *failure = own_failure(d);
    return intent->generation == d->resource->generation && intent->attempt_count < MOST_ATTEMPTS &&
           !(failure && (failure->fault == RF_FAULT_CONFLICT || failure->fault == RF_FAULT_ABSENT));
}

static void retry(rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    if (!rf_may_write(d, intent->verb) || !rf_has_backed_off(d, own_failure(d), NULL))
        return;
    rf_retried_event *retried = &rf_append(d, RF_RETRIED)->retried;
    retried->intent = intent->offset;
    retried->deadline = d->now + d->view->call_timeout;
}

static rf_event *close_with(rf_decider *d, const rf_found *found) {
    const rf_intent *intent = d->resource->intent;
    rf_event *observed = rf_append(d, RF_OBSERVED);
    observed->observed.intent = intent->offset;
    observed->observed.object = intent->object;
    observed->observed.identity =
        found ? rf_identity_with(&intent->identity, found->id, found->locator) : intent->identity;
    observed->observed.observation =
        found ? found->observation : (rf_observation){.presence = RF_ABSENT};
    return observed;
}

// Keeps looking until a read has begun after that time.
static bool has_waited(rf_decider *d, int64_t until) {
    const rf_intent *intent = d->resource->intent;
    const rf_attempt *last = &intent->attempts[intent->attempt_count - 1];
    return d->read_at >= until || rf_poll(d, last->deadline - d->view->call_timeout, until);
}

static bool made_this(const rf_decider *d, const rf_task *task, const rf_observation *seen) {
    if (seen->presence == RF_ABSENT || seen->presence == RF_FOREIGN)
        return false;
    if (rf_eq(seen->owner_tags.token, task->token) || d->kind->repeat == RF_REPEAT_BY_LIST)
        return true;
    // It was absent before the intent, and is just what the intent asked for.
    return d->kind->repeat == RF_REPEAT_BY_KEY && rf_blank(seen->owner_tags.token) &&
           rf_is_proved_by_values(d, seen) &&
           rf_shows_inputs(d->arena, d->kind, task->inputs, rf_json_read(d->arena, seen->fields));
}

static void settle_create(rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    rf_repeat repeat = d->kind->repeat;
    int64_t answers_due = last_deadline(intent, true);
    int64_t surely_visible = last_deadline(intent, false) + d->window;
    // Only the reply has all that such a create makes, and a list that lags could show another.
    if (repeat == RF_REPEAT_BY_LIST && !rf_not_before(d, surely_visible))
        return;
    rf_task task = rf_write_task(d->arena, d->view, d->resource);
    task.type = RF_TASK_FIND;
    const rf_result *result =
        repeat == RF_REPEAT_BY_LIST ? rf_find_by_list(d, task) : rf_look(d, "find", &task);
    if (!result)
        return;
    if (made_this(d, &task, &result->found.observation)) {
        close_with(d, &result->found);
        return;
    }
    bool key_is_taken = result->found.observation.presence != RF_ABSENT;
    bool repeats_safely = repeat == RF_REPEAT_BY_TOKEN || repeat == RF_REPEAT_BY_KEY;
    bool retries = !key_is_taken && is_worth_retrying(d);
    if (!has_waited(d, retries && repeats_safely ? answers_due : surely_visible))
        return;
    if (retries)
        retry(d);
    else
        close_with(d, NULL);
}

static bool shows_effect(const rf_decider *d, const rf_object_state *object,
                         const rf_observation *seen) {
    const rf_intent *intent = d->resource->intent;
    if (intent->verb == RF_DELETE) // a new object may be starting, not going
        return seen->presence == RF_PENDING && !rf_is_new(d, object);
    if (intent->verb == RF_ORPHAN)
        return rf_blank(seen->owner_tags.log);
    bool owner_tags = rf_eq(intent->call, "tags") && d->kind->tagging == RF_TAGS_ALWAYS;
    return (!owner_tags || rf_has_owner_tags(d, &seen->owner_tags)) &&
           rf_shows_changes(d->arena, d->kind, rf_json_read(d->arena, intent->changes),
                            rf_json_read(d->arena, seen->fields));
}

static void close_in_doubt(rf_decider *d, const rf_object_state *object, const rf_found *found) {
    const rf_intent *intent = d->resource->intent;
    rf_observed_event *observed = &close_with(d, found)->observed;
    if (intent->verb != RF_UPDATE)
        return;
    observed->inputs =
        rf_json(d->arena, rf_blurred_inputs(d->arena, d->kind, rf_recorded_inputs(d->arena, object),
                                            rf_json_read(d->arena, intent->inputs),
                                            rf_json_read(d->arena, intent->changes)));
}

static void settle_write(rf_decider *d, const rf_object_state *object) {
    const rf_intent *intent = d->resource->intent;
    const rf_found *found = rf_read_object(d, object);
    if (!found)
        return;
    rf_finding finding = rf_judge(d, object, found);
    if (finding == RF_IS_THERE && shows_effect(d, object, &found->observation)) {
        close_with(d, found)->observed.inputs = intent->verb == RF_UPDATE ? intent->inputs : NULL;
        return;
    }
    // A new object that can't be seen may be there all the same, so its delete is sent again.
    bool gone = finding == RF_IS_USURPED || (finding == RF_IS_ABSENT && !rf_is_new(d, object));
    if (!gone && !has_waited(d, last_deadline(intent, true)))
        return;
    // What was read may not be recorded as this object's, so the record stays as it is.
    rf_found as_known = {.observation = object->observation};
    if (intent->verb == RF_DELETE) // anything else would say that the delete has worked
        as_known.observation.presence = RF_READY;
    bool as_read = finding == RF_IS_THERE &&
                   (intent->verb != RF_DELETE || found->observation.presence == RF_READY);
    if (!gone && finding != RF_IS_TAKEN && is_worth_retrying(d))
        retry(d);
    else
        close_in_doubt(d, object, gone ? NULL : as_read ? found : &as_known);
}

void rf_decide_intent(rf_decider *d) {
    const rf_resource *resource = d->resource;
    d->claim = resource->wanted;
    if (resource->intent->verb == RF_CREATE)
        settle_create(d);
    else
        settle_write(d, rf_object_find(resource, resource->intent->object));
}
