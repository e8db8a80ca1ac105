// Settles an open intent: a write whose outcome is unknown. The cloud is read first, and the write
// is sent again only if the read doesn't show its effect. If the write started a long-running
// operation, that is polled instead, and nothing is sent until it has ended.
#include "engine/decide/rules.h"

#include "engine/spec/identity.h"

#include <assert.h>
#include <inttypes.h>

enum { MOST_ATTEMPTS = 8 };

// The latest deadline among the attempts whose outcome is unknown, or 0. With `only_unanswered`, an
// attempt that got a reply such as a 5xx doesn't count.
static int64_t last_deadline(const rf_intent *intent, bool only_unanswered) {
    int64_t last = 0;
    for (const rf_attempt *a = intent->attempts; a < intent->attempts + intent->attempt_count; a++)
        if (a->outcome == RF_UNKNOWN && !(only_unanswered && a->answered) && a->deadline > last)
            last = a->deadline;
    return last;
}

static const rf_failure *failure_of_intent(const rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    bool removes = intent->verb == RF_DELETE || intent->verb == RF_ORPHAN;
    const rf_failure *failure =
        removes ? rf_object_find(d->resource, intent->object)->failure : d->resource->failure;
    return failure && failure->offset >= intent->offset ? failure : NULL;
}

// An intent that an earlier release left open may name an update that has been renamed since.
static bool has_update(const rf_kind *kind, const char *name) {
    RF_EACH_FIELD(field, kind)
        if (rf_eq(field->update, name))
            return true;
    return rf_eq(name, "tags"); // which also writes the owner tags
}

static bool is_worth_retrying(const rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    if (intent->verb == RF_UPDATE && !has_update(d->kind, intent->call))
        return false;
    const rf_failure *failure = failure_of_intent(d);
    return intent->generation == d->resource->generation && intent->attempt_count < MOST_ATTEMPTS &&
           !(failure && (failure->fault == RF_FAULT_CONFLICT || failure->fault == RF_FAULT_ABSENT));
}

static rf_ruling retry(rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    RF_TRY(rf_wait_until_writable(d, intent->verb));
    RF_TRY(rf_back_off(d, failure_of_intent(d), NULL));
    rf_retried_event retried = {.intent = intent->offset,
                                .deadline = d->now + d->view->call_timeout};
    return rf_append(d, (rf_event){.type = RF_RETRIED, .retried = retried});
}

// `found` is NULL for an absent object. `inputs` go on record for an update.
static rf_ruling close_intent(rf_decider *d, const rf_found *found, const char *inputs) {
    const rf_intent *intent = d->resource->intent;
    rf_observed_event observed = {.intent = intent->offset,
                                  .object = intent->object,
                                  .identity = intent->identity,
                                  .observation.presence = RF_ABSENT,
                                  .inputs = inputs};
    if (found) {
        observed.identity = rf_identity_with(&intent->identity, found->id, found->locator);
        observed.observation = found->observation;
    }
    return rf_append(d, (rf_event){.type = RF_OBSERVED, .observed = observed});
}

// Polls until a read has begun at `until` or later.
static RF_RULE wait_for_later_read(rf_decider *d, int64_t asked, int64_t until) {
    const rf_intent *intent = d->resource->intent;
    int64_t sent = intent->attempts[intent->attempt_count - 1].deadline - d->view->call_timeout;
    return asked >= until ? RF_GO_ON : rf_poll(d, sent, until);
}

// Whether a create says more about the object than its name, such as an alias's target.
static bool has_more_than_a_name(const rf_kind *kind) {
    RF_EACH_FIELD(field, kind)
        if (field->required || field->reference)
            return true;
    return kind->naming != RF_NAMED_BY_USER;
}

// An object was found without the create's token. Tells whether matching field values would be
// enough to prove that the create made it.
static bool values_are_proof(const rf_decider *d, const rf_observation *seen) {
    if (rf_is_tagged_as_ours(d, &seen->owner_tags))
        return true;
    // If the create carried tags, an object without them is someone else's.
    return rf_blank(seen->owner_tags.log) && d->kind->tagging != RF_TAGS_ALWAYS &&
           has_more_than_a_name(d->kind);
}

static bool was_made_by(const rf_decider *d, const rf_task *create, const rf_observation *seen) {
    if (seen->presence == RF_ABSENT || seen->presence == RF_FOREIGN)
        return false;
    if (rf_eq(seen->owner_tags.token, create->token) || d->kind->repeat == RF_REPEAT_BY_LIST)
        return true;
    // The key was free before the intent, and the object is just what the intent asked for.
    return d->kind->repeat == RF_REPEAT_BY_KEY && rf_blank(seen->owner_tags.token) &&
           values_are_proof(d, seen) &&
           rf_shows_inputs(d->arena, d->kind, create->inputs, rf_json_read(d->arena, seen->fields));
}

static rf_ruling settle_create(rf_decider *d) {
    const rf_intent *intent = d->resource->intent;
    rf_repeat repeat = d->kind->repeat;
    int64_t replies_due = last_deadline(intent, true);
    int64_t surely_visible = last_deadline(intent, false) + d->window;
    // With `repeat: list`, as for an access key, wait for a late reply first. Only the reply has
    // the new object's secret, and a list that lags could point to another object.
    if (repeat == RF_REPEAT_BY_LIST)
        RF_TRY(rf_wait_until(d, surely_visible));

    rf_task task = rf_write_task(d->arena, d->view, d->resource);
    task.type = RF_TASK_FIND;
    const rf_read_result *read = NULL;
    RF_TRY(repeat == RF_REPEAT_BY_LIST ? rf_find_by_list(d, task, &read)
                                       : rf_read(d, "find", &task, &read));
    const rf_found *found = &read->result.found;
    if (was_made_by(d, &task, &found->observation))
        return close_intent(d, found, NULL);

    bool retries = found->observation.presence == RF_ABSENT && is_worth_retrying(d);
    bool is_idempotent = repeat == RF_REPEAT_BY_TOKEN || repeat == RF_REPEAT_BY_KEY;
    int64_t until = retries && is_idempotent ? replies_due : surely_visible;
    RF_TRY(wait_for_later_read(d, read->asked, until));
    return retries ? retry(d) : close_intent(d, NULL, NULL);
}

static bool shows_effect(const rf_decider *d, const rf_object_state *object,
                         const rf_object_read *read) {
    const rf_intent *intent = d->resource->intent;
    const rf_observation *seen = &read->found->observation;
    if (intent->verb == RF_DELETE) // a new object that is pending may be starting, not going
        return seen->presence == RF_PENDING && !rf_is_too_early(d, object, read->asked);
    if (intent->verb == RF_ORPHAN)
        return rf_blank(seen->owner_tags.log);
    bool sets_owner_tags = rf_eq(intent->call, "tags") && d->kind->tagging == RF_TAGS_ALWAYS;
    return (!sets_owner_tags || rf_is_tagged_as_ours(d, &seen->owner_tags)) &&
           rf_shows_changes(d->arena, d->kind, rf_json_read(d->arena, intent->changes),
                            rf_json_read(d->arena, seen->fields));
}

// The inputs to record if the intent is closed without knowing whether it had its effect.
static const char *inputs_in_doubt(const rf_decider *d, const rf_object_state *object) {
    const rf_intent *intent = d->resource->intent;
    if (intent->verb != RF_UPDATE)
        return NULL;
    return rf_json(d->arena,
                   rf_inputs_in_doubt(d->arena, d->kind, rf_recorded_inputs(d->arena, object),
                                      rf_json_read(d->arena, intent->inputs),
                                      rf_json_read(d->arena, intent->changes)));
}

// The observation to record if the intent is closed without knowing whether it had its effect. If
// the read may show another object, the recorded observation is kept. After a delete the presence
// must be RF_READY, because the fold takes any other to mean that the delete worked.
static rf_found found_in_doubt(const rf_decider *d, const rf_object_state *object,
                               const rf_object_read *read) {
    bool deletes = d->resource->intent->verb == RF_DELETE;
    if (read->finding == RF_FOUND_OURS &&
        (!deletes || read->found->observation.presence == RF_READY))
        return *read->found;
    rf_found as_recorded = {.observation = object->observation};
    if (deletes)
        as_recorded.observation.presence = RF_READY;
    return as_recorded;
}

// For an update, a delete or an orphaning.
static rf_ruling settle_write(rf_decider *d, const rf_object_state *object) {
    const rf_intent *intent = d->resource->intent;
    rf_object_read read;
    RF_TRY(rf_read_object(d, object, &read));
    if (read.finding == RF_FOUND_OURS && shows_effect(d, object, &read))
        return close_intent(d, read.found, intent->verb == RF_UPDATE ? intent->inputs : NULL);
    // A new object that doesn't show may exist all the same, so its write is sent again.
    if (read.finding == RF_FOUND_NAMESAKE ||
        (read.finding == RF_FOUND_NOTHING && !rf_is_too_early(d, object, read.asked)))
        return close_intent(d, NULL, inputs_in_doubt(d, object));
    RF_TRY(wait_for_later_read(d, read.asked, last_deadline(intent, true)));
    if (read.finding != RF_FOUND_TAKEN && is_worth_retrying(d))
        return retry(d);
    rf_found found = found_in_doubt(d, object, &read);
    return close_intent(d, &found, inputs_in_doubt(d, object));
}

// A failed create may leave its object behind, as GKE does with a cluster in the state ERROR. Then
// the create can't count as refused, or the object would be lost. So this changes `end` to say that
// the create has partly worked, with the failure as its result.
static RF_RULE keep_leftover(rf_decider *d, rf_task create, rf_responded_event *end) {
    const rf_read_result *read = NULL;
    create.type = RF_TASK_FIND;
    RF_TRY(d->kind->repeat == RF_REPEAT_BY_LIST ? rf_find_by_list(d, create, &read)
                                                : rf_read(d, "find", &create, &read));
    const rf_found *found = &read->result.found;
    if (!was_made_by(d, &create, &found->observation))
        return RF_GO_ON;
    rf_value *result = rf_object(d->arena);
    rf_set_str(d->arena, result, RF_CREATE_FAILURE, end->message);
    end->outcome = RF_PARTLY;
    end->identity = rf_identity_with(&create.identity, found->id, found->locator);
    end->result = rf_json(d->arena, result);
    return RF_GO_ON;
}

// Journals the attempt's first reply again, which ends the hold that a failed poll has left. That
// hold would otherwise last as long as the operation, and report the resource as stuck.
static rf_ruling clear_failed_poll(rf_decider *d, const rf_attempt *attempt) {
    const rf_intent *intent = d->resource->intent;
    rf_responded_event running = {.intent = intent->offset,
                                  .attempt = attempt->offset,
                                  .outcome = RF_UNKNOWN,
                                  .message = "polls work again, and the operation is still running",
                                  .identity = intent->identity,
                                  .result = attempt->operation};
    return rf_append(d, (rf_event){.type = RF_RESPONDED, .responded = running});
}

// Polls the operation that an attempt started. Its end is journalled as that attempt's reply, so
// success and failure then take the same path as for any other write.
static rf_ruling follow_operation(rf_decider *d, const rf_attempt *attempt) {
    const rf_intent *intent = d->resource->intent;
    const rf_task write = rf_write_task(d->arena, d->view, d->resource);
    rf_task task = write;
    task.type = RF_TASK_POLL;
    task.result = rf_json_read(d->arena, attempt->operation);
    const rf_read_result *read = NULL;
    RF_TRY(rf_read(d, rf_format(d->arena, "operation %" PRId64, attempt->offset), &task, &read));
    const rf_result *polled = &read->result;
    rf_responded_event end = {
        .intent = intent->offset,
        .attempt = attempt->offset,
        .call = polled->call,
        .code = polled->code,
        .message = polled->message,
        .identity = rf_identity_with(&intent->identity, polled->found.id, polled->found.locator)};
    int64_t surely_visible = attempt->answered + d->window;
    switch (polled->operation) {
    case RF_NO_OPERATION:
    case RF_OPERATION_RUNNING:
        if (d->resource->hold)
            return clear_failed_poll(d, attempt);
        return rf_poll(d, attempt->answered, RF_NEVER);
    case RF_OPERATION_SUCCEEDED:
        end.outcome = polled->outcome;
        end.result = polled->result;
        end.birth = polled->found.observation.birth;
        break;
    case RF_OPERATION_FAILED:
        end.outcome = RF_REFUSED;
        end.fault = rf_fault_of_write(&write, polled->operation_fault);
        if (intent->verb == RF_CREATE && polled->operation_fault != RF_FAULT_CONFLICT)
            RF_TRY(keep_leftover(d, write, &end));
        break;
    case RF_OPERATION_EXPIRED:
        if (read->asked < surely_visible) // a new operation, like a new object, may not show yet
            return rf_poll(d, attempt->answered, surely_visible);
        end.outcome = RF_UNKNOWN;
        end.fault = RF_FAULT_UNKNOWN;
        break;
    }
    return rf_append(d, (rf_event){.type = RF_RESPONDED, .responded = end});
}

rf_ruling rf_settle_intent(rf_decider *d) {
    const rf_resource *resource = d->resource;
    assert(resource->intent);
    d->lock = resource->wanted;
    const rf_attempt *running = rf_running_attempt(resource);
    if (running)
        return follow_operation(d, running);
    if (resource->intent->verb == RF_CREATE)
        return settle_create(d);
    return settle_write(d, rf_object_find(resource, resource->intent->object));
}
