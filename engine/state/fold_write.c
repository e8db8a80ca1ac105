// Folds a cloud write: its intent, attempts and replies, and the reads that settle it.
#include "engine/state/fold.h"

#include "engine/state/digest.h"
#include "engine/state/recent_updates.h"
#include "refold/kind.h"

static void add_attempt(const rf_folding *f, int64_t deadline) {
    rf_intent *intent = f->resource->intent;
    intent->attempts =
        rf_heap_resize(intent->attempts, (intent->attempt_count + 1) * sizeof(rf_attempt));
    intent->attempts[intent->attempt_count++] = (rf_attempt){
        .offset = f->offset, .deadline = deadline, .outcome = RF_UNKNOWN, .operation = ""};
    rf_hold_free(&f->resource->hold);
}

const char *rf_fold_intended(rf_folding *f) {
    const rf_event *event = f->event;
    rf_resource *resource = f->resource;
    if (event->intended.verb == RF_CREATE ? !rf_exists(resource)
                                          : !rf_object_find(resource, event->intended.object))
        return "what it would write is gone";
    resource->intent = rf_intent_new(
        (rf_intent){.offset = f->offset,
                    .time = event->time,
                    .generation = event->generation,
                    .object = event->intended.verb == RF_CREATE ? RF_NONE : event->intended.object,
                    .verb = event->intended.verb,
                    .replaces = event->intended.replaces,
                    .identity = event->intended.identity,
                    .nonce = event->intended.nonce,
                    .call = event->intended.call,
                    .inputs = event->intended.inputs,
                    .changes = event->intended.changes,
                    .before = event->intended.before});
    rf_store_uses(&resource->intent->uses, event->intended.uses, event->intended.use_count);
    add_attempt(f, event->intended.deadline);
    if (event->intended.verb == RF_CREATE)
        rf_keep_lock(f, event->intended.identity.key);
    if (event->intended.verb == RF_CREATE || event->intended.verb == RF_UPDATE)
        resource->settled = false;
    return NULL;
}

static bool is_open(const rf_folding *f) {
    return f->resource && f->resource->intent &&
           f->resource->intent->offset == rf_event_intent(f->event);
}

const char *rf_fold_retried(rf_folding *f) {
    if (!is_open(f))
        return "that intent is closed";
    if (f->resource->intent->verb != RF_CREATE && f->event->generation != f->resource->generation)
        return "the manifest changed meanwhile";
    add_attempt(f, f->event->retried.deadline);
    return NULL;
}

static const char *token_of(rf_arena *arena, const rf_folding *f) {
    const rf_intent *intent = f->resource->intent;
    return rf_token(arena, f->state->partitions[f->partition].log_id, f->partition, intent->offset,
                    intent->nonce);
}

static void add_uncertain_create(const rf_folding *f, const char *id) {
    RF_SCRATCH(arena);
    rf_partition *partition = &f->state->partitions[f->partition];
    rf_uncertain_create *uncertain = rf_heap_alloc(sizeof *uncertain);
    uncertain->resource = f->resource->key;
    rf_store_text(&uncertain->token, token_of(&arena, f));
    rf_store_identity(&uncertain->identity, &f->resource->intent->identity);
    rf_store_text(&uncertain->identity.id, id);
    rf_map_put(&partition->uncertain_creates, uncertain->token, uncertain);
    rf_digest_add_uncertain_create(partition, uncertain);
}

// Closes the open intent, and remembers the attempts that may still reach the cloud. `id` is the id
// of the object that the intent created, if any.
static void close_intent(const rf_folding *f, const char *id) {
    rf_resource *resource = f->resource;
    bool any_unknown = false;
    for (size_t i = 0; i < resource->intent->attempt_count; i++) {
        const rf_attempt *attempt = &resource->intent->attempts[i];
        if (attempt->outcome != RF_UNKNOWN)
            continue;
        int64_t *until =
            attempt->answered ? &resource->uncertain_until : &resource->unanswered_until;
        *until = attempt->deadline > *until ? attempt->deadline : *until;
        any_unknown = true;
    }
    if (any_unknown && resource->intent->verb == RF_CREATE)
        add_uncertain_create(f, id);
    rf_intent_free(&resource->intent);
}

static rf_object_state *take_created(const rf_folding *f) {
    RF_SCRATCH(arena);
    const rf_intent *intent = f->resource->intent;
    rf_object_state *object = rf_object_new(intent->offset, RF_BY_CREATION);
    rf_store_identity(&object->identity, rf_event_identity(f->event));
    rf_store_text(&object->token, token_of(&arena, f));
    rf_store_text(&object->inputs, intent->inputs);
    rf_store_uses(&object->uses, intent->uses.items, intent->uses.count);
    object->observation.presence = RF_PENDING;
    object->created = object->written = f->event->time;
    rf_make_current(f->resource, object);
    return object;
}

static void count_update(rf_resource *resource) {
    RF_SCRATCH(arena);
    const char *signature =
        rf_change_signature(&arena, resource->intent->call, resource->intent->changes);
    resource->repeats = rf_eq(signature, resource->last_change) ? resource->repeats + 1 : 1;
    resource->updates++;
    rf_store_text(&resource->last_change, signature);
}

static rf_failure **failure_slot(rf_resource *resource) {
    const rf_intent *intent = resource->intent;
    bool removes = intent->verb == RF_DELETE || intent->verb == RF_ORPHAN;
    return removes ? &rf_object_find(resource, intent->object)->failure : &resource->failure;
}

// Whether a successful write should leave the recorded failure in place. If refold stopped an
// object for an update that was then refused, starting the object again doesn't fix that update.
static bool leaves_failure(const rf_folding *f) {
    const rf_resource *resource = f->resource;
    return f->state->partitions[f->partition].format > 1 && resource->failure &&
           rf_eq(resource->intent->call, RF_RESUME) &&
           !rf_eq(resource->failure->inputs, resource->intent->inputs);
}

static void succeed(const rf_folding *f) {
    rf_resource *resource = f->resource;
    const rf_intent *intent = resource->intent;
    bool whole = f->event->responded.outcome != RF_PARTLY;
    if (!leaves_failure(f))
        rf_failure_free(failure_slot(resource));
    rf_object_state *object =
        intent->verb == RF_CREATE ? take_created(f) : rf_object_find(resource, intent->object);
    object->written = f->event->time;
    object->deleted |= whole && intent->verb == RF_DELETE;
    object->orphaned |= whole && intent->verb == RF_ORPHAN;
    if (!rf_blank(f->event->responded.result))
        rf_store_text(&object->result, f->event->responded.result);
    if (intent->verb == RF_CREATE)
        rf_store_text(&object->observation.birth, f->event->responded.birth);
    if (intent->verb == RF_DELETE && !whole)
        rf_note_update_step(object, intent, f->event->responded.call, f->event->time);
    if (intent->verb == RF_UPDATE) {
        count_update(resource);
        rf_store_identity(&object->identity, &f->event->responded.identity);
        rf_store_more_uses(&object->uses, &intent->uses);
        if (whole) {
            rf_store_text(&object->inputs, intent->inputs);
            rf_note_whole_update(object, intent, f->event->time);
        } else {
            rf_note_update_step(object, intent, f->event->responded.call, f->event->time);
        }
    }
    close_intent(f, object->identity.id);
}

static void note_failure(const rf_folding *f, bool was_begun) {
    rf_resource *resource = f->resource;
    const rf_intent *intent = resource->intent;
    rf_failure **slot = failure_slot(resource);
    if (*slot && ((*slot)->offset < resource->requested || !rf_eq((*slot)->inputs, intent->inputs)))
        rf_failure_free(slot);
    if (!*slot) {
        *slot = rf_heap_alloc(sizeof **slot);
        (*slot)->since = f->event->time;
    }
    rf_failure *failure = *slot;
    // Record the attempt's offset, not the reply's. A request that arrived between the two wasn't
    // part of the failed write, and so must count as newer than the failure.
    failure->offset = f->event->responded.attempt;
    failure->time = f->event->time;
    failure->count++;
    failure->verb = intent->verb;
    failure->fault = f->event->responded.fault;
    failure->was_begun = was_begun;
    rf_store_text(&failure->inputs, intent->inputs);
    rf_store_text(&failure->message, f->event->responded.message);
    if (intent->generation > resource->observed_generation)
        resource->observed_generation = intent->generation;
}

static bool all_refused(const rf_intent *intent) {
    for (size_t i = 0; i < intent->attempt_count; i++)
        if (intent->attempts[i].outcome != RF_REFUSED)
            return false;
    return true;
}

// An attempt takes one answer, and a second if the first only started a long-running operation.
static rf_attempt *attempt_to_answer(const rf_intent *intent, const rf_event *event) {
    for (rf_attempt *a = intent->attempts; a < intent->attempts + intent->attempt_count; a++) {
        bool ends_operation = !rf_blank(a->operation) && !rf_event_starts_operation(event);
        if (a->offset == event->responded.attempt && (!a->answered || ends_operation))
            return a;
    }
    return NULL;
}

// Whether the event repeats the start of the running operation, to say that a poll has worked.
static bool confirms_operation(const rf_folding *f) {
    const rf_attempt *running = rf_running_attempt(f->resource);
    return running && running->offset == f->event->responded.attempt &&
           rf_event_starts_operation(f->event);
}

const char *rf_fold_responded(rf_folding *f) {
    const rf_event *event = f->event;
    if (!is_open(f))
        // A late reply changes no state. If the call made an object, a sweep finds it.
        return NULL;
    if (f->resource->hold && confirms_operation(f)) {
        rf_hold_free(&f->resource->hold);
        f->resource->basis = f->offset;
        return NULL;
    }
    const rf_intent *intent = f->resource->intent;
    rf_attempt *attempt = attempt_to_answer(intent, event);
    if (!attempt)
        return "that attempt has been answered";
    attempt->answered = event->time > 0 ? event->time : 1;
    attempt->outcome = event->responded.outcome;
    f->resource->basis = f->offset;
    if (rf_event_starts_operation(event)) {
        rf_store_text(&attempt->operation, event->responded.result);
        return NULL;
    }
    bool ends_operation = !rf_blank(attempt->operation);
    if (ends_operation) {
        rf_store_text(&attempt->operation, NULL);
        rf_hold_free(&f->resource->hold); // a failed poll's hold would hide how the operation ended
    }
    bool nothing_to_remove = event->responded.outcome == RF_REFUSED &&
                             event->responded.fault == RF_FAULT_ABSENT &&
                             (intent->verb == RF_DELETE || intent->verb == RF_ORPHAN);
    if (event->responded.outcome == RF_DONE || event->responded.outcome == RF_PARTLY ||
        nothing_to_remove) {
        succeed(f);
        return NULL;
    }
    note_failure(f, ends_operation && event->responded.outcome == RF_REFUSED);
    if (all_refused(intent))
        close_intent(f, NULL);
    return NULL;
}

static void record_observation(rf_resource *resource, rf_object_state *object,
                               const rf_event *event) {
    if (event->observed.observation.presence == RF_ABSENT) {
        // The rest of the observation is kept, to recognise the object if it reappears.
        object->observation.presence = RF_ABSENT;
        resource->settled &= object->standing != RF_CURRENT;
        return;
    }
    rf_store_identity(&object->identity, &event->observed.identity);
    rf_store_observation(&object->observation, &event->observed.observation);
    if (!rf_blank(event->observed.reflected))
        rf_store_text(&object->reflected, event->observed.reflected);
    object->seen |= !rf_blank(event->observed.observation.fields);
}

static void settle_create(const rf_folding *f) {
    rf_intent *intent = f->resource->intent;
    if (f->event->observed.observation.presence == RF_ABSENT) {
        close_intent(f, NULL);
        return;
    }
    rf_object_state *object = take_created(f);
    record_observation(f->resource, object, f->event);
    rf_failure_free(&f->resource->failure);
    // If the only attempt's token is on the object, that attempt succeeded, and there can be no
    // duplicate.
    if (intent->attempt_count == 1 && rf_eq(object->observation.owner_tags.token, object->token))
        intent->attempts[0].outcome = RF_DONE;
    close_intent(f, object->identity.id);
}

const char *rf_fold_observed(rf_folding *f) {
    const rf_event *event = f->event;
    rf_resource *resource = f->resource;
    bool settles = event->observed.intent != RF_NONE;
    if (settles && !is_open(f))
        return "that intent is closed";
    if (settles && resource->intent->verb == RF_CREATE) {
        settle_create(f);
        return NULL;
    }
    rf_object_state *object = rf_object_find(resource, event->observed.object);
    if (!object)
        return "that object is gone";
    record_observation(resource, object, event);
    if (resource->hold && resource->hold->why == RF_CAUSE_READ_FAILED)
        rf_hold_free(&resource->hold);
    if (!settles)
        return NULL;
    if (resource->intent->verb == RF_UPDATE) {
        object->written = event->time;
        if (rf_eq(event->observed.inputs, resource->intent->inputs))
            rf_note_whole_update(object, resource->intent, event->time);
        else
            rf_note_update_in_doubt(object, resource->intent);
        rf_store_text(&object->inputs, event->observed.inputs);
        rf_store_more_uses(&object->uses, &resource->intent->uses);
    }
    object->deleted |=
        resource->intent->verb == RF_DELETE && event->observed.observation.presence != RF_READY;
    close_intent(f, NULL);
    return NULL;
}
