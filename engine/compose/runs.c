// Runs a composite's pipeline, and works out what the journal should record of the answer.
#include "engine/compose/runs.h"

#include "engine/compose/composer.h"
#include "engine/pipeline/sources.h"
#include "engine/render/children.h"
#include "engine/spec/policy.h"
#include "refold/log.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_ANSWER = RF_LARGEST_RECORD - (64 << 10)
}; // leaves room for the event's other fields

struct rf_job {
    rf_arena arena;
    const rf_resource *resource;
    rf_event header; // the resource as the job found it
    const char *revision;
    const rf_value *last; // the journal's answer, or NULL
    bool has_children;
    // While an approval is awaited or is being used, the entries that have a child. Else NULL.
    const rf_value *made;

    rf_run *run;
    const rf_value *answer;
    const char *inputs;
    rf_error failure;

    // A function may have been redeployed, or may read the outside world. So an edit counts as the
    // only cause of a change if the manifest from before the edit still gives the last answer.
    rf_run *control; // runs that manifest; NULL if there is no edit to credit
    bool edit_is_cause;
};

// For an approval, or for the removal of a protection.
static bool waits_for_consent(const rf_composer *c) {
    const rf_hold *hold = c->resource->hold;
    return rf_is_newly_approved(c) ||
           (hold && (rf_cause_is_approvable(hold->why) || hold->why == RF_CAUSE_FORBIDDEN) &&
            hold->offset > c->resource->requested);
}

static const rf_value *entries_with_children(rf_arena *arena, const rf_parent *parent) {
    rf_value *names = rf_object(arena);
    for (size_t i = 0; i < parent->observed_count; i++) {
        const char *name = rf_entry_name_of(&parent->observed[i]);
        if (name)
            rf_set(arena, names, rf_strdup(arena, name), rf_null());
    }
    return names;
}

rf_job *rf_job_new(const rf_view *view, const rf_resource *resource, rf_keys *keys) {
    RF_SCRATCH(scratch);
    rf_composer c = rf_composer_for(&scratch, view, resource, &(rf_local){0});
    c.spec = rf_spec_in_force(&scratch, view->state, view->catalog, resource);
    rf_gather_family(&c);
    rf_choose_definitions(&c);
    const rf_answer *last = resource->answer;
    const rf_value *remote =
        rf_overridden_builtins(&scratch, view->functions, c.parent.composition);
    rf_job *job = rf_heap_alloc(sizeof *job);
    job->resource = resource;
    job->header = rf_decided_event(RF_CONFIRMED, resource, view->now);
    job->revision = rf_strdup(&job->arena, c.revision);
    job->last = last ? rf_json_read(&job->arena, last->json) : NULL;
    job->has_children = c.parent.observed_count > 0;
    job->made = waits_for_consent(&c) ? entries_with_children(&job->arena, &c.parent) : NULL;
    job->run = rf_run_new(&c.parent, job->last, keys, remote);
    if (last && rf_has_unseen_edit(resource) && rf_eq(last->revision, c.revision) &&
        !last->side_effect && !resource->side_effect) {
        c.parent.manifest = rf_json_read(&scratch, last->old_manifest);
        job->control = rf_run_new(&c.parent, job->last, keys, remote);
    }
    return job;
}

void rf_job_free(rf_job *job) {
    if (!job)
        return;
    rf_run_free(job->run);
    if (job->control)
        rf_run_free(job->control);
    rf_arena_free(&job->arena);
    free(job);
}

static bool wants_same_children(const rf_value *a, const rf_value *b) {
    const rf_value *ours = rf_get(a, "resources"), *theirs = rf_get(b, "resources");
    RF_EACH(entry, ours)
        if (!rf_equal(rf_get(entry->value, "resource"),
                      rf_get(rf_get(theirs, entry->key), "resource")))
            return false;
    return rf_count(ours) == rf_count(theirs);
}

bool rf_job_advance(rf_job *job, const rf_view *view, rf_functions *functions,
                    const rf_function_reply *reply, void *caller) {
    RF_SCRATCH(scratch);
    rf_resource_source source = rf_source_of_view(&scratch, view, job->resource->team, NULL);
    rf_run_progress at;
    if (!job->answer) {
        if (!rf_run_drive(job->run, functions, reply, source, view->now, caller, &at,
                          &job->failure))
            return true;
        if (at.request)
            return false;
        job->answer = rf_copy(&job->arena, at.answer);
        job->inputs = rf_strdup(&job->arena, at.inputs);
        reply = NULL;
    }
    if (!job->control || rf_get(job->answer, "fatal") ||
        wants_same_children(job->answer, job->last))
        return true;
    if (!rf_run_drive(job->control, functions, reply, source, view->now, caller, &at,
                      &job->failure))
        return true;
    job->edit_is_cause = !at.request && wants_same_children(at.answer, job->last);
    return !at.request;
}

static void fail(rf_run_memory *memory, rf_cause why, const char *message) {
    memory->why = why;
    memory->message = rf_strdup(&memory->arena, message);
}

static void refuse(const rf_job *job, rf_run_memory *memory, rf_cause why, const char *message) {
    fail(memory, why, message);
    memory->refused = rf_copy(&memory->arena, job->answer);
    memory->inputs = rf_strdup(&memory->arena, job->inputs);
}

static void record_new_answer(rf_job *job, int64_t now, rf_run_memory *memory) {
    const char *json = rf_json(&job->arena, job->answer), *churn = NULL;
    rf_error err;
    if (strlen(json) > LARGEST_ANSWER) {
        refuse(job, memory, RF_CAUSE_FUNCTION_FAILED,
               rf_format(&job->arena,
                         "its functions ask for more than %d KiB; compose less, or nest composites",
                         LARGEST_ANSWER >> 10));
        return;
    }
    const rf_answer *last = job->resource->answer;
    if (last && rf_eq(last->revision, job->revision) &&
        !rf_count_churn(&job->arena, job->resource, job->last, job->answer, now, &churn, &err)) {
        refuse(job, memory, RF_CAUSE_NOT_CONVERGING, err.text);
        return;
    }
    memory->has_event = true;
    memory->event.type = RF_ANSWERED;
    memory->event.answered =
        (rf_answered_event){.inputs = rf_strdup(&memory->arena, job->inputs),
                            .revision = memory->revision,
                            .answer = rf_strdup(&memory->arena, json),
                            .churn = churn ? rf_strdup(&memory->arena, churn) : NULL,
                            .side_effect = job->has_children && !job->edit_is_cause &&
                                           !wants_same_children(job->answer, job->last)};
}

// An equal answer needs an event only if the journal would otherwise still call for a run.
static void record_same_answer(const rf_job *job, rf_run_memory *memory) {
    const rf_resource *resource = job->resource;
    const rf_answer *last = resource->answer;
    memory->has_event = !last || !rf_eq(last->inputs, job->inputs) ||
                        !rf_eq(last->revision, job->revision) || rf_has_unseen_edit(resource) ||
                        rf_function_hold(resource, job->revision);
    memory->event.confirmed =
        (rf_confirmed_event){rf_strdup(&memory->arena, job->inputs), memory->revision};
}

static bool is_same_answer(rf_arena *arena, const rf_value *a, const rf_value *b) {
    return a && rf_equal(rf_with(arena, a, "ttl", NULL), rf_with(arena, b, "ttl", NULL));
}

// A function may draw a name or a password anew at each run, until it observes the child that has
// it. If an approval holds that child back, each such answer would void the approval and count as
// churn. So the answer that is up for approval stands.
static bool only_draws_again(rf_job *job) {
    const rf_answer *known = job->resource->answer;
    if (!job->made || !job->last || !rf_eq(known->inputs, job->inputs) ||
        !rf_eq(known->revision, job->revision))
        return false;
    const rf_value *old = rf_get(job->last, "resources"), *new = rf_get(job->answer, "resources");
    RF_EACH(entry, new)
        if (!rf_get(old, entry->key) ||
            (rf_get(job->made, entry->key) && !rf_equal(entry->value, rf_get(old, entry->key))))
            return false;
    return rf_count(old) == rf_count(new);
}

void rf_job_finish(rf_job *job, const rf_view *view, rf_run_memory *memory) {
    rf_arena_free(&memory->arena);
    *memory = (rf_run_memory){.again = memory->again,
                              .ended = view->now,
                              .ttl = rf_ttl_of(job->answer),
                              .failures = memory->failures,
                              .failing_since = memory->failures ? memory->failing_since : view->now,
                              .event = job->header};
    memory->revision = rf_strdup(&memory->arena, job->revision);
    const char *fatal = rf_get_str(job->answer, "fatal");
    if (job->failure.code)
        fail(memory,
             job->failure.code == RF_UNAVAILABLE ? RF_CAUSE_FUNCTION_DOWN
                                                 : RF_CAUSE_FUNCTION_FAILED,
             job->failure.text);
    else if (fatal)
        refuse(job, memory, RF_CAUSE_FUNCTION_FAILED, fatal);
    else if (is_same_answer(&job->arena, job->last, job->answer) || only_draws_again(job))
        record_same_answer(job, memory);
    else
        record_new_answer(job, view->now, memory);
    memory->failures = memory->why ? memory->failures + 1 : 0;
    rf_job_free(job);
}

void rf_run_memory_trim(rf_run_memory *memory) {
    if (!memory->why)
        rf_run_memory_free(memory);
}

void rf_run_memory_free(rf_run_memory *memory) {
    rf_arena_free(&memory->arena);
    *memory = (rf_run_memory){.again = memory->again, .ended = memory->ended, .ttl = memory->ttl};
}
