// Takes the resources' steps in rounds. A round ends when all its reads are back, so the plan
// doesn't depend on the order of the replies.
#include "engine/plan/planner.h"

#include "engine/diff/adoption.h"
#include "engine/harm/approval.h"
#include "engine/resolve/family.h"
#include "engine/spec/identity.h"
#include "engine/spec/label.h"
#include "engine/spec/usage.h"
#include "engine/worker/common/copy.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WAITS_SKIPPED = 6, MOST_STEPS = 10000 };
#define SHORTEST_SKIP (10 * RF_MINUTE) // outlasts a visibility window

static rf_plan_subject *subject_of(rf_plan *plan, const rf_resource *resource) {
    rf_plan_subject *subject = rf_map_get(&plan->subjects, resource->key);
    if (subject)
        return subject;
    subject = *plan->last = RF_NEW(&plan->arena, rf_plan_subject, 1);
    RF_SCRATCH(scratch);
    const rf_object_state *object = rf_current(resource);
    const rf_resource *parent = rf_parent_of(&scratch, &plan->view, resource);
    *subject = (rf_plan_subject){.resource = resource,
                                 .wake = RF_NEVER,
                                 .object = object ? object->serial : RF_NONE,
                                 .parent = parent ? parent->key : NULL};
    plan->last = &subject->next;
    rf_map_put(&plan->subjects, resource->key, subject);
    return subject;
}

static bool enqueue(void *context, const rf_resource *resource) {
    rf_plan *plan = context;
    rf_plan_subject *subject = subject_of(plan, resource);
    if (subject->queued || subject->reading)
        return true;
    subject->queued = true;
    subject->next_queued = NULL;
    *plan->queue_end = subject;
    plan->queue_end = &subject->next_queued;
    return true;
}

static rf_verdict fold_in(rf_plan *plan, int32_t partition, rf_event *event) {
    rf_verdict verdict;
    rf_error err;
    event->time = plan->view.now;
    if (!rf_fold(plan->state, partition, plan->state->partitions[partition].next, event, &verdict,
                 &err))
        return (rf_verdict){.why_void = "the journal can't be followed"};
    if (verdict.new_generation)
        rf_learn_kinds(plan->catalog, verdict.resource);
    rf_graph_note(plan->graph, event, &verdict);
    return verdict;
}

static rf_verdict fold(rf_plan *plan, rf_event *event) {
    return fold_in(plan, rf_partition_of(rf_event_key(event), plan->state->partition_count), event);
}

static void open_journal(rf_plan *plan) {
    rf_state *state = plan->state;
    const char *id = rf_log_id(state);
    rf_event created = {.type = RF_CREATED,
                        .created.log_id = rf_blank(id) ? "plan" : id,
                        .created.partitions = state->partition_count,
                        .created.format = RF_FORMAT_VERSION};
    for (int32_t i = 0; i < state->partition_count; i++) {
        if (rf_blank(state->partitions[i].log_id))
            fold_in(plan, i, &created);
        if (state->partitions[i].request_end > plan->source)
            plan->source = state->partitions[i].request_end;
    }
    if (!state->paused)
        return;
    rf_plan_note(plan, "cloud writes are paused, so this waits for `refold resume`");
    fold_in(plan, 0, &(rf_event){.type = RF_RESUMED, .source = ++plan->source});
}

rf_plan *rf_plan_new(const rf_plan_options *options) {
    rf_plan *plan = rf_heap_alloc(sizeof *plan);
    rf_arena *arena = &plan->arena;
    plan->state = options->state;
    plan->cloud = options->cloud;
    plan->cache = options->cache;
    plan->functions = options->functions;
    plan->keys = options->keys;
    plan->team = options->team;
    plan->has_cluster = options->has_cluster;
    plan->catalog = options->catalog;
    plan->graph = rf_graph_new(plan->state, options->catalog);
    plan->view = (rf_view){.state = plan->state,
                           .graph = plan->graph,
                           .catalog = options->catalog,
                           .functions = options->functions,
                           .plan = options->name,
                           .now = options->now,
                           .call_timeout = options->call_timeout,
                           .visibility_window = options->visibility_window};
    plan->last = &plan->first;
    plan->queue_end = &plan->queue;
    plan->changes_end = &plan->changes;
    plan->consumed = rf_object(arena);
    plan->unknowns = rf_list(arena);
    plan->drift = rf_list(arena);
    plan->approvals = rf_list(arena);
    plan->problems = rf_list(arena);
    plan->notes = rf_list(arena);
    open_journal(plan);
    for (size_t i = 0; i < plan->state->resource_count; i++)
        rf_model_learn(plan, plan->state->resources[i]);
    rf_graph_flush(plan->graph, rf_ignore_each, NULL);
    return plan;
}

void rf_plan_free(rf_plan *plan) {
    for (rf_plan_subject *subject = plan->first; subject; subject = subject->next) {
        rf_arena_free(&subject->arena);
        rf_job_free(subject->job);
        rf_run_memory_free(&subject->run);
    }
    rf_map_free(&plan->subjects);
    rf_map_free(&plan->objects);
    rf_map_free(&plan->written);
    rf_graph_free(plan->graph);
    rf_arena_free(&plan->arena);
    free(plan);
}

void rf_plan_note(rf_plan *plan, const char *line) {
    rf_push(&plan->arena, plan->notes, rf_string(&plan->arena, rf_strdup(&plan->arena, line)));
}

static void fold_request(rf_plan *plan, const rf_part *part) {
    RF_SCRATCH(scratch);
    rf_event event = rf_part_event(&scratch, &plan->batch, part);
    const rf_resource *known = rf_resource_find(plan->state, part->key);
    if (event.type == RF_APPLIED && rf_exists(known) && !subject_of(plan, known)->manifest_before)
        subject_of(plan, known)->manifest_before = rf_strdup(&plan->arena, known->manifest);
    const char *edit = rf_format(&scratch, "%s %s", known ? rf_newest_manifest(known) : "",
                                 event.type == RF_APPLIED ? event.applied.manifest : "");
    rf_verdict verdict = fold(plan, &event);
    if (event.type == RF_REJECTED && event.rejected.refusal == RF_REFUSAL_SIBLING)
        return;
    if (event.type == RF_REJECTED || !verdict.accepted) {
        rf_plan_problem(plan, rf_strdup(&plan->arena, part->key), "Rejected",
                        verdict.accepted ? event.rejected.reason : verdict.why_void);
        return;
    }
    rf_plan_subject *subject = subject_of(plan, verdict.resource);
    subject->recheck = true;
    // As in apply, a request calls the functions anew. With no addresses, the journal's answer
    // serves for as long as it holds.
    subject->run.again = plan->functions != NULL;
    subject->change = NULL; // this request starts a change of its own
    if (verdict.new_generation && !part->request.parent && plan->view.plan)
        subject->edit = rf_strdup(&plan->arena, rf_review_hash(&scratch, edit));
    subject->edited |= verdict.new_generation;
    plan->has_edit |= verdict.new_generation;
    rf_model_learn(plan, verdict.resource);
    enqueue(plan, verdict.resource);
}

void rf_plan_request(rf_plan *plan, const char *key, const rf_request *request) {
    RF_SCRATCH(scratch);
    rf_request named = *request;
    named.request_id = "(plan)";
    named.team = request->parent ? request->team : plan->team;
    rf_add_proof(&scratch, plan->keys, &named);
    rf_record record = rf_request_record(&scratch, &named);
    record.offset = ++plan->source;
    rf_part decoded = rf_decode(&scratch, &record, NULL);
    decoded.key = rf_strdup(&plan->arena, key);
    rf_batch_add(&plan->batch, &decoded);
    if (!request->following && !request->parent)
        rf_graph_flush_noted(plan->graph, enqueue, plan);
    rf_admission_gate gate = {
        .state = plan->state, .catalog = plan->catalog, .keys = plan->keys, .graph = plan->graph};
    if (request->following || !rf_admit(&gate, &plan->batch))
        return;
    for (const rf_part *part = plan->batch.first; part; part = part->next)
        fold_request(plan, part);
    rf_arena_free(&plan->batch.arena);
    plan->batch = (rf_batch){0};
}

static void keep_result(const rf_plan *plan, rf_plan_subject *subject, const rf_result *result) {
    rf_read_result *kept = RF_NEW(&subject->arena, rf_read_result, 1);
    *kept = (rf_read_result){subject->results, subject->read_name, plan->view.now,
                             rf_result_copy(&subject->arena, result)};
    subject->results = kept;
}

static void forget_reads(rf_plan_subject *subject) {
    rf_arena_free(&subject->arena);
    subject->results = NULL;
    subject->recheck = false;
}

static const char *cache_key(rf_arena *arena, const rf_plan_subject *subject) {
    RF_SCRATCH(scratch);
    const rf_task *task = &subject->task;
    const rf_identity *at = &task->identity;
    const char *parts[] = {subject->resource->key,
                           subject->read_name,
                           at->account,
                           at->region,
                           at->id,
                           at->key,
                           rf_json(&scratch, task->config),
                           rf_json(&scratch, task->inputs)};
    rf_buf all = {.arena = &scratch};
    for (size_t i = 0; i < RF_COUNT(parts); i++)
        rf_buf_format(&all, "%s\n", parts[i] ? parts[i] : "");
    const char *meaning = rf_sealed_meaning(&scratch, rf_buf_text(&all));
    return rf_format(arena, "%d %s", (int)task->type,
                     rf_sha256_hex(&scratch, rf_bytes_of(meaning)));
}

static void take_result(rf_plan *plan, rf_plan_subject *subject, const rf_result *result) {
    bool lists_users = subject->task.type == RF_TASK_USERS;
    rf_result seen = *result;
    if (result->fault && !lists_users) // a failure to list users is for `decide` to handle
        subject->failure = rf_strdup(&plan->arena, result->message);
    if (lists_users)
        seen.result = rf_model_users(plan, &subject->arena, result->result);
    keep_result(plan, subject, &seen);
}

static void on_read(void *context, void *cookie, const rf_result *result) {
    rf_plan *plan = context;
    if (plan->cache) {
        rf_arena *arena = &plan->cache->arena;
        rf_result copy = rf_result_copy(arena, result);
        rf_map_put(&plan->cache->results, cache_key(arena, cookie),
                   rf_memdup(arena, &copy, sizeof copy));
    }
    take_result(plan, cookie, result);
    plan->reads--;
}

static void start_read(rf_plan *plan, rf_plan_subject *subject, const rf_step *step) {
    subject->read_name = rf_strdup(&subject->arena, step->read_name);
    if (step->type == RF_STEP_BARRIER) {
        keep_result(plan, subject, &(rf_result){0});
        return;
    }
    subject->task = rf_task_copy(&subject->arena, &step->task);
    const rf_found *found = rf_model_read(plan, &subject->arena, &subject->task);
    if (found) {
        keep_result(plan, subject, &(rf_result){.found = *found, .account = "unknown"});
        return;
    }
    if (subject->task.kind->in_cluster && !plan->has_cluster) {
        static const char note[] =
            "no cluster is given, so its objects are taken to be as they were last read; "
            "to check them, pass --kubeconfig";
        if (!rf_has_str(plan->notes, note))
            rf_plan_note(plan, note);
        rf_result recalled = rf_model_recall(subject->resource, &subject->task);
        keep_result(plan, subject, &recalled);
        return;
    }
    // A cached answer waits for the next round too, so that the steps come in the same order.
    subject->reading = true;
    const rf_result *cached =
        plan->cache ? rf_map_get(&plan->cache->results, cache_key(&subject->arena, subject)) : NULL;
    if (cached) {
        take_result(plan, subject, cached);
        plan->has_cached_read = true;
        return;
    }
    plan->reads++;
    plan->cloud->ops->start(plan->cloud, &subject->task, subject);
}

// Makes the open intent's write in the model, and folds a successful reply. The reply to a create
// gets an empty result, because with no result `decide` would conclude that the reply's secrets
// were lost.
static void respond(rf_plan *plan, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const rf_intent *intent = resource->intent;
    rf_identity identity = rf_identity_copy(&scratch, &intent->identity);
    fold(plan, &(rf_event){.type = RF_RESPONDED,
                           .resource = resource->key,
                           .responded.intent = intent->offset,
                           .responded.attempt = intent->attempts[intent->attempt_count - 1].offset,
                           .responded.outcome = RF_DONE,
                           .responded.result = intent->verb == RF_CREATE ? "{}" : NULL,
                           .responded.identity =
                               rf_identity_with(&identity, rf_model_write(plan, resource), NULL)});
}

static void go_idle(rf_plan *plan, rf_plan_subject *subject, const rf_step *step) {
    forget_reads(subject);
    subject->phase = step->phase;
    subject->wake = step->wake;
    subject->awaited = NULL;
    rf_graph_await(plan->graph, subject->resource, step->awaits);
    RF_EACH(key, step->awaits) {
        const rf_resource *other = rf_resource_find(plan->state, rf_str(key->value));
        subject->awaited = other ? other->key : NULL;
        RF_SCRATCH(scratch);
        if (other && rf_exists(other) && !rf_map_get(&plan->subjects, other->key) &&
            (!other->settled || rf_is_due_for_renewal(&scratch, &plan->view, other)))
            enqueue(plan, other);
    }
}

static void note_unwritten(rf_plan *plan, const rf_resource *resource, const rf_event *adopted) {
    RF_SCRATCH(scratch);
    const char *line = rf_unwritten_warning(&scratch, rf_kind_of_key(plan->catalog, resource->key),
                                            resource->manifest, adopted);
    if (line)
        rf_plan_note(plan, rf_format(&scratch, "%s: %s",
                                     rf_distinct_label(&scratch, plan->catalog, plan->view.state,
                                                       resource->key),
                                     line));
}

static void append(rf_plan *plan, rf_plan_subject *subject, rf_event *event) {
    if (event->type == RF_INTENDED)
        event->intended.nonce = "0";
    if (event->type == RF_ADOPTED)
        note_unwritten(plan, subject->resource, event);
    const rf_kind *kind = rf_kind_of_key(plan->catalog, subject->resource->key);
    bool has_stand_in = kind && (kind->definition || rf_is_usage(kind->id));
    if (!has_stand_in || event->type == RF_DELETED || event->type == RF_REINSTATED)
        rf_plan_record(plan, subject, event);
    if (!has_stand_in && plan->view.plan)
        rf_plan_note_step(plan, subject, event);
    rf_verdict verdict = fold(plan, event);
    if (!verdict.accepted) {
        subject->failure = verdict.why_void;
    } else if (event->type == RF_INTENDED || event->type == RF_RETRIED) {
        forget_reads(subject);
        respond(plan, subject->resource);
    }
}

// Returns whether another step can follow at once.
static bool take_step(rf_plan *plan, rf_plan_subject *subject) {
    RF_SCRATCH(scratch);
    if (++subject->steps > MOST_STEPS)
        subject->failure = "its changes never come to an end; look for values that feed each other";
    if (subject->failure)
        return false;
    rf_graph_flush_noted(plan->graph, enqueue, plan);
    // The journal doesn't say what a failed run read, so only another run can tell if an edit
    // helps.
    const rf_hold *hold = subject->resource->hold;
    if (plan->has_edit && hold && hold->why == RF_CAUSE_FUNCTION_FAILED && !subject->run.ended)
        subject->run.again = true;
    rf_local local = {.reads = subject->results,
                      .recheck = subject->recheck,
                      .repeats = subject->repeats,
                      .run = rf_plan_run_memory(subject)};
    rf_step step = rf_next_step(&scratch, &plan->view, subject->resource, &local);
    rf_count_repeat(&subject->repeats, &step.requests);
    if (step.type == RF_STEP_SUBMIT) {
        for (size_t i = 0; i < step.requests.count; i++)
            rf_plan_request(plan, step.requests.items[i].key, &step.requests.items[i].request);
        return true;
    }
    if (step.type == RF_STEP_IDLE) {
        subject->steps--; // idling doesn't count: each of a resource's many sources may wake it
        go_idle(plan, subject, &step);
        return false;
    }
    if (step.type == RF_STEP_APPEND) {
        // A step's event borrows from the state, which folding that event changes.
        rf_event event = rf_decided_event_copy(&scratch, &step.event);
        append(plan, subject, &event);
        if (event.type == RF_ANSWERED || event.type == RF_CONFIRMED)
            rf_run_memory_trim(&subject->run);
    } else if (step.type == RF_STEP_RUN) {
        rf_plan_start_run(plan, subject);
    } else {
        start_read(plan, subject, &step);
    }
    return !subject->reading;
}

static void run_round(rf_plan *plan) {
    for (rf_plan_subject *subject = plan->first; subject; subject = subject->next) {
        if (!subject->reading)
            continue;
        subject->reading = false;
        enqueue(plan, subject->resource);
    }
    while (plan->queue) {
        rf_plan_subject *subject = plan->queue;
        plan->queue = subject->next_queued;
        if (!plan->queue)
            plan->queue_end = &plan->queue;
        while (take_step(plan, subject))
            continue;
        subject->queued = false;
    }
}

// Moves the clock past every resource's timer. Returns whether there was any timer.
static bool skip_waits(rf_plan *plan) {
    int64_t until = plan->view.now + SHORTEST_SKIP;
    for (rf_plan_subject *subject = plan->first; subject; subject = subject->next) {
        if (subject->wake == RF_NEVER || subject->phase == RF_PHASE_STUCK || subject->failure ||
            subject->waits_skipped == MOST_WAITS_SKIPPED)
            continue;
        subject->waits_skipped++;
        until = subject->wake > until ? subject->wake : until;
        enqueue(plan, subject->resource);
    }
    if (plan->queue)
        plan->view.now = until;
    return plan->queue != NULL;
}

bool rf_plan_settle(rf_plan *plan, int64_t now, int64_t *wake) {
    plan->clock = now;
    for (;;) {
        if (plan->runs)
            rf_graph_flush_noted(plan->graph, enqueue, plan);
        rf_plan_poll_functions(plan, wake);
        if (plan->reads)
            plan->cloud->ops->poll(plan->cloud, on_read, plan, now, wake);
        if (plan->reads || plan->runs)
            return false;
        plan->has_cached_read = false;
        run_round(plan);
        if (!plan->reads && !plan->runs && !plan->has_cached_read && !skip_waits(plan))
            return true;
    }
}

static void suppose_approval(rf_plan *plan, const rf_plan_subject *held, rf_plan_subject *subject) {
    const char *key = subject->resource->key;
    subject->approved = rf_approval_word(held->resource, subject->resource);
    rf_value *entry = rf_plan_entry(plan, plan->approvals, held->resource->key);
    rf_set_str(&plan->arena, entry, "command", rf_approval_command(&plan->arena, &plan->view, key));
    rf_set_str(&plan->arena, entry, "message",
               rf_model_readable(plan, held->resource->hold->message));
    fold(plan, &(rf_event){.type = RF_APPROVED,
                           .resource = key,
                           .request_id = "(plan)",
                           .source = ++plan->source});
    enqueue(plan, subject->resource);
    enqueue(plan, held->resource);
}

bool rf_plan_approve(rf_plan *plan) {
    size_t before = rf_count(plan->approvals);
    // Resources that need approval themselves go first, since their holds explain more than the
    // holds of those that wait for them.
    for (int others = 0; others < 2; others++) {
        for (rf_plan_subject *held = plan->first; held; held = held->next) {
            const char *key = rf_awaited_approval(held->resource);
            const rf_resource *resource = key ? rf_resource_find(plan->state, key) : NULL;
            if (resource && (others || resource == held->resource) &&
                !subject_of(plan, resource)->approved)
                suppose_approval(plan, held, subject_of(plan, resource));
        }
    }
    return rf_count(plan->approvals) > before;
}
