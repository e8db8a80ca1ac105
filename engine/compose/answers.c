// Decides whether a composite may act on the journal's answer of its pipeline. If it may not, the
// step is a run, the event that records a run, or a hold for a run that failed.
#include "engine/builtin/builtin.h"
#include "engine/compose/composer.h"
#include "engine/compose/runs.h"
#include "engine/decide/decide.h"
#include "engine/pipeline/sources.h"
#include "engine/spec/policy.h"

#define USUAL_TTL RF_MINUTE // for functions that state none

int64_t rf_ttl_of(const rf_value *answer) {
    double ttl = rf_num(rf_get(answer, "ttl"));
    if (ttl <= 0)
        return USUAL_TTL;
    return ttl < RF_SECOND ? RF_SECOND : ttl > 24 * RF_HOUR ? 24 * RF_HOUR : (int64_t)ttl;
}

bool rf_has_unseen_edit(const rf_resource *resource) {
    const rf_answer *answer = resource->answer;
    return answer && !rf_blank(answer->old_manifest) &&
           !rf_eq(answer->old_manifest, rf_newest_manifest(resource));
}

// The fingerprint of such a hold is the revision, and then the inputs if other inputs may help.
const rf_hold *rf_function_hold(const rf_resource *resource, const char *revision) {
    const rf_hold *hold = resource->hold;
    bool fits = hold && rf_cause_may_be_of_run(hold->why) && rf_starts(hold->fingerprint, revision);
    return fits ? hold : NULL;
}

// The journal's own evidence counts too, so that a client agrees with a worker whose flags it
// lacks.
bool rf_is_journalled(const rf_composer *c) {
    const rf_value *composition = c->parent.composition;
    const rf_answer *answer = c->resource->answer;
    return composition &&
           (!rf_renders_purely(composition) || (answer && rf_eq(answer->revision, c->revision)) ||
            rf_function_hold(c->resource, c->revision) ||
            rf_count(rf_overridden_builtins(c->arena, c->view->functions, composition)));
}

static const char *inputs_for(rf_composer *c, const rf_value *answer) {
    rf_resource_source source = rf_source_of_view(c->arena, c->view, c->resource->team, c->awaits);
    return rf_pipeline_inputs(c->arena, &c->parent, source, answer);
}

bool rf_has_unseen_required_edit(rf_composer *c) {
    const rf_answer *known = c->resource->answer;
    return known && c->answer &&
           rf_required_applied_at(c->arena, c->view, &c->parent, c->answer) > known->time &&
           !rf_eq(inputs_for(c, c->answer), known->inputs);
}

static bool ask_for_run(rf_composer *c) {
    c->step.type = RF_STEP_RUN;
    c->step.composition = c->composition->key;
    return false;
}

static bool keep_hold(rf_composer *c, rf_hold hold, int64_t retry_at) {
    const rf_hold *had = rf_function_hold(c->resource, c->revision);
    // A message may differ at each try, which must not make an event of each.
    bool same = had && had->offset > c->resource->requested && had->why == hold.why &&
                rf_eq(had->fingerprint, hold.fingerprint);
    rf_compose_hold(c, NULL, hold.needs_person, hold.why, "%s", same ? had->message : hold.message);
    c->hold.fingerprint = hold.fingerprint;
    c->step.wake = retry_at;
    if (hold.why == RF_CAUSE_FUNCTION_DOWN)
        c->step.phase = same && !c->local->patient && c->view->now >= had->time + RF_PATIENCE
                            ? RF_PHASE_STUCK
                            : RF_PHASE_BUSY;
    return false;
}

static bool has_child_under_way(const rf_composer *c) {
    RF_EACH_MEMBER(member, c)
        if (!rf_is_at_rest(member->resource) && !rf_lasting_problem(member->resource))
            return true;
    return false;
}

static const char *fingerprint_with(const rf_composer *c, const char *inputs) {
    return rf_format(c->arena, "%s %s", c->revision, inputs);
}

// Each change of the inputs brings a run, so a function can fail ten times in a second. The delay
// therefore grows no faster than the time for which it has been failing.
static int64_t retry_delay(const rf_composer *c, const rf_run_memory *memory) {
    rf_fault fault = memory->why == RF_CAUSE_FUNCTION_DOWN ? RF_FAULT_UNSENT : RF_FAULT_INVALID;
    int64_t delay = rf_backoff(fault, memory->failures, c->resource->key);
    int64_t most = rf_backoff(fault, 1, c->resource->key) + memory->ended - memory->failing_since;
    return delay < most ? delay : most;
}

// For the process whose last run failed. `inputs` is for the journal's answer.
static bool hold_or_retry(rf_composer *c, const rf_run_memory *memory, const char *inputs) {
    bool down = memory->why == RF_CAUSE_FUNCTION_DOWN;
    int64_t retry_at = memory->ended + retry_delay(c, memory);
    bool is_fatal = rf_get(memory->refused, "fatal") != NULL;
    if (memory->again || c->view->now >= retry_at ||
        (is_fatal && !rf_eq(inputs_for(c, memory->refused), memory->inputs)))
        return ask_for_run(c);
    // The functions see these conditions, so ones that differ each time would cause endless runs.
    if (is_fatal && memory->failures <= 2 && rf_record_conditions(c, memory->refused))
        return false;
    // A function may fail merely because a child has no status yet.
    bool may_pass = down || (is_fatal && has_child_under_way(c));
    const char *why_run = c->resource->deleting
                              ? "its deletion waits for an edit that may ask to keep something: "
                              : "";
    return keep_hold(c,
                     (rf_hold){.why = memory->why,
                               .message = rf_format(c->arena, "%s%s", why_run, memory->message),
                               .needs_person = !may_pass,
                               .fingerprint = is_fatal ? fingerprint_with(c, inputs) : c->revision},
                     retry_at);
}

// For a process that only follows the journal.
static bool hold_as_recorded(rf_composer *c, const rf_hold *had, const char *inputs) {
    bool stands = had->offset > c->resource->requested &&
                  (rf_eq(had->fingerprint, c->revision) ||
                   rf_eq(had->fingerprint, fingerprint_with(c, inputs)));
    return stands ? keep_hold(c, *had, c->view->now + RF_PATIENCE) : ask_for_run(c);
}

// Each composite waits a little longer than the TTL, by a share of its own. After a restart that
// share is up to a whole TTL, so that the calls are spread out.
static int64_t expiry(const rf_composer *c, const rf_run_memory *memory, const rf_value *answer) {
    int64_t ttl = memory->ttl ? memory->ttl : rf_ttl_of(answer);
    uint64_t seed = rf_hash(c->resource->key);
    return memory->ended + ttl +
           (int64_t)(rf_random(&seed) % (uint64_t)(memory->ttl ? ttl / 10 : ttl));
}

// Whether the process's last run was for the composite and the definitions as they are now.
static bool is_current(const rf_composer *c, const rf_run_memory *memory) {
    return memory && rf_eq(memory->revision, c->revision) &&
           memory->event.uid == c->resource->uid &&
           memory->event.generation == c->resource->generation;
}

bool rf_obtain_answer(rf_composer *c) {
    const rf_resource *resource = c->resource;
    const rf_answer *known = resource->answer;
    const rf_run_memory *memory = c->local->run;
    if (is_current(c, memory) && memory->has_event && memory->event.basis == resource->basis) {
        *rf_compose_append(c, memory->event.type) = memory->event;
        c->step.event.time = c->view->now;
        return false;
    }
    c->answer = known ? rf_json_read(c->arena, known->json) : NULL;
    bool has_seen_edits =
        c->answer && rf_eq(known->revision, c->revision) && !rf_has_unseen_edit(resource);
    if (resource->deleting && has_seen_edits && !rf_has_unseen_required_edit(c))
        return true;
    const char *inputs = inputs_for(c, c->answer);
    const rf_hold *had = rf_function_hold(resource, c->revision);
    if (is_current(c, memory) && memory->why)
        return hold_or_retry(c, memory, inputs);
    if (had)
        return memory ? ask_for_run(c) : hold_as_recorded(c, had, inputs);
    if (!has_seen_edits || !rf_eq(inputs, known->inputs))
        return ask_for_run(c);
    if (!memory)
        return true;
    c->step.wake = expiry(c, memory, c->answer);
    return (!memory->again && c->view->now < c->step.wake) || ask_for_run(c);
}
