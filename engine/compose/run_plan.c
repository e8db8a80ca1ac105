// Carries out a reviewed plan.
#include "engine/compose/run_plan.h"

#include "engine/compose/compose.h"
#include "engine/harm/approval.h"
#include "engine/harm/reviewed.h"
#include "engine/harm/users.h"
#include "engine/resolve/family.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "engine/spec/policy.h"
#include "engine/spec/team.h"

#include <inttypes.h>

enum { MOST_REPEATS = 5 }; // of requests that have no effect

typedef struct {
    rf_arena *arena;
    const rf_view *view;
    const rf_resource *plan;
    rf_stepper *next_step;
    const rf_value *steps, *prune;
    rf_value *awaits, *asked;
    rf_buf requests;  // of rf_child_request
    int64_t patience; // until the next decision, if no event comes first
} runner;

static const rf_resource *find(const runner *r, const char *key) {
    const rf_resource *resource = key ? rf_resource_find(r->view->state, key) : NULL;
    return rf_exists(resource) ? resource : NULL;
}

static void await(runner *r, const char *key) {
    rf_push(r->arena, r->awaits, rf_string(r->arena, key));
}

static bool has_left(const runner *r, const rf_resource *resource) {
    return rf_has_left_plan(r->arena, r->view, r->plan, resource);
}

// A resource may be held from an earlier prune. Its deletion still waits for this plan's turn.
static bool is_yet_to_prune(const runner *r, const rf_resource *resource) {
    return !rf_is_leaving(resource) || !rf_eq(resource->request_id, r->plan->request_id);
}

static void request(runner *r, const rf_resource *resource, rf_op op) {
    if (rf_get(r->asked, resource->key))
        return;
    rf_set(r->arena, r->asked, resource->key, rf_null());
    const rf_resource *plan = r->plan;
    const rf_value *names = rf_naming_part(r->arena, rf_json_read(r->arena, resource->manifest));
    rf_child_request item = {
        resource->key,
        {.op = op,
         .manifest = rf_json(r->arena, names),
         .actor = rf_distinct_label(r->arena, r->view->catalog, r->view->state, plan->key),
         .request_id = plan->request_id,
         .generation = op == RF_OP_APPROVE ? resource->generation : 0,
         .parent = plan->key,
         .cause = rf_format(r->arena, "%s@%" PRId64, plan->key, plan->requested),
         .side_effect = op == RF_OP_DELETE && resource != plan}};
    rf_buf_add(&r->requests, &item, sizeof item);
}

// Approvals.

static bool has_edited_source(const runner *r, const rf_resource *resource, rf_map *seen) {
    const rf_object_state *object = rf_current(resource);
    for (size_t i = 0; object && i < object->uses.count; i++) {
        rf_resource *source = rf_resource_find(r->view->state, object->uses.items[i].resource);
        if (source && !rf_map_put(seen, source->key, source) &&
            (rf_was_edited_since(r->arena, r->view, r->plan, source) ||
             has_edited_source(r, source, seen)))
            return true;
    }
    return false;
}

static bool has_edited_user(const runner *r, const rf_resource *resource, rf_map *seen) {
    rf_users users = rf_possible_users(r->arena, r->view, resource);
    for (size_t i = 0; i < users.count; i++) {
        const rf_resource *user = users.items[i];
        if (!rf_map_put(seen, user->key, r->awaits) &&
            (rf_was_edited_since(r->arena, r->view, r->plan, user) ||
             (rf_get(r->steps, user->key) && has_edited_user(r, user, seen))))
            return true;
    }
    return false;
}

// Whether a later request may have changed what the step sets, or whom it harms.
static bool is_disturbed(const runner *r, const rf_resource *resource) {
    rf_map sources = {0}, users = {0};
    bool disturbed = has_edited_user(r, resource, &users);
    // A composite's sources, such as its Composition, shape its children.
    for (int depth = 0; resource && !disturbed && depth <= RF_MOST_ANCESTORS; depth++) {
        disturbed = has_edited_source(r, resource, &sources);
        resource = rf_parent_of(r->arena, r->view, resource);
    }
    rf_map_free(&sources);
    rf_map_free(&users);
    return disturbed;
}

// An approval is for the object that was reviewed, and never for its successor.
static bool has_reviewed_object(const runner *r, const rf_resource *resource,
                                const rf_value *step) {
    const rf_object_state *object = rf_current(resource);
    const char *serial = rf_get_str(step, RF_STEP_OBJECT);
    if (resource->deleting || !object)
        return resource->deleting || !serial;
    return serial ? rf_eq(serial, rf_format(r->arena, "%" PRId64, object->serial))
                  : object->origin != RF_BY_CREATION;
}

// The plan's own approval lapses if a composite then passes the plan's edit on to a source.
static bool lacks_approval(const runner *r, const rf_resource *resource) {
    if (resource->approved <= r->plan->source || resource->source > resource->approved)
        return true;
    rf_spec spec = rf_spec_in_force(r->arena, r->view->state, r->view->catalog, resource);
    rf_cause cause = resource->approved_for ? resource->approved_for : RF_CAUSE_REPLACEMENT;
    return resource->may_replace && !rf_is_approved(r->view, resource, &spec, cause);
}

static void approve_if_reviewed(runner *r, const rf_resource *held) {
    const rf_resource *subject = find(r, rf_awaited_approval(held));
    const rf_value *step = subject ? rf_get(r->steps, subject->key) : NULL;
    const char *reviewed = rf_get_str(step, RF_STEP_APPROVES);
    if (subject && rf_has_str(r->prune, subject->key) && is_yet_to_prune(r, subject))
        return;
    if (subject && reviewed && held->hold->offset > held->requested &&
        rf_eq(reviewed, rf_approval_word(held, subject)) &&
        rf_team_may_approve(r->view->state, r->view->catalog, r->plan->team, subject) &&
        lacks_approval(r, subject) && has_reviewed_object(r, subject, step) &&
        !has_left(r, subject) && !has_left(r, held) && !is_disturbed(r, subject))
        request(r, subject, RF_OP_APPROVE);
}

static void give_approvals(runner *r) {
    bool approves = false;
    RF_EACH(step, r->steps)
        approves |= rf_get(step->value, RF_STEP_APPROVES) != NULL;
    // Any of the resources may turn out to wait for another's approval.
    RF_EACH(step, approves ? r->steps : NULL) {
        const rf_resource *resource = find(r, step->key);
        await(r, step->key);
        if (resource)
            approve_if_reviewed(r, resource);
    }
}

// Progress.

typedef bool test(const runner *r, const rf_resource *resource, const rf_value *step,
                  rf_phase phase);

static bool is_finished(const runner *r, const rf_resource *resource, const rf_value *step,
                        rf_phase phase) {
    return phase == RF_PHASE_DONE || has_left(r, resource) ||
           (phase != RF_PHASE_BUSY && rf_get(step, RF_STEP_UNFINISHED));
}

// A renamed resource is ready once it has asked for the object that pruning will hand over.
static bool is_ready_for_pruning(const runner *r, const rf_resource *resource, const rf_value *step,
                                 rf_phase phase) {
    (void)r;
    const char *standing = rf_get_str(step, RF_STEP_BEFORE_PRUNE);
    return !standing || phase == RF_PHASE_DONE ||
           (phase != RF_PHASE_BUSY && resource->hold && rf_eq(resource->hold->reason, standing));
}

// A resource that looks settled may not have reacted to its source yet, which only a decision
// shows. Decisions cost more, so those of unsettled resources come first.
static bool all_pass(runner *r, test *passes) {
    for (int settled = 0; settled < 2; settled++) {
        RF_EACH(step, r->steps) {
            const rf_resource *resource = find(r, step->key);
            if (!resource || resource->settled != settled)
                continue;
            RF_SCRATCH(scratch);
            rf_step next = r->next_step(&scratch, r->view, resource, &(rf_local){0});
            if (passes(r, resource, step->value, next.phase))
                continue;
            // Some steps wake nobody, such as the release of a key lock.
            if (next.phase == RF_PHASE_BUSY)
                r->patience = next.type == RF_STEP_APPEND ? RF_SECOND / 10 : 2 * RF_SECOND;
            await(r, step->key);
            return false;
        }
    }
    return true;
}

// After an edit or a deletion, the successor of what is to be pruned may no longer be one.
static bool is_pruning_called_off(const runner *r) {
    RF_EACH(step, r->steps) {
        const rf_resource *resource = rf_resource_find(r->view->state, step->key);
        if (!resource || rf_has_str(r->prune, step->key) ||
            !rf_get(step->value, RF_STEP_BEFORE_PRUNE))
            continue;
        bool was_to_go = rf_step_does(step->value, "delete") ||
                         rf_step_does(step->value, "orphan") || rf_step_does(step->value, "forget");
        if (rf_exists(resource) ? rf_was_edited_since(r->arena, r->view, r->plan, resource)
                                : !was_to_go && resource->source > r->plan->source)
            return true;
    }
    return false;
}

static const rf_value *left_to_prune(const runner *r) {
    rf_value *keys = rf_list(r->arena);
    RF_EACH(key, r->prune) {
        const rf_resource *resource = find(r, rf_str(key->value));
        if (resource && is_yet_to_prune(r, resource) && !has_left(r, resource))
            rf_push(r->arena, keys, key->value);
    }
    return keys;
}

static void advance(runner *r) {
    give_approvals(r);
    if (r->requests.size)
        return;
    const rf_value *to_prune = left_to_prune(r);
    if (rf_count(to_prune) && !is_pruning_called_off(r)) {
        RF_EACH(key, all_pass(r, is_ready_for_pruning) ? to_prune : NULL)
            request(r, find(r, rf_str(key->value)), RF_OP_DELETE);
    } else if (all_pass(r, is_finished)) {
        request(r, r->plan, RF_OP_DELETE);
    }
}

rf_step rf_step_of_plan(rf_arena *arena, const rf_view *view, const rf_resource *plan,
                        const rf_local *local, rf_stepper *next_step) {
    const rf_value *spec = rf_get(rf_json_read(arena, plan->manifest), "spec");
    runner r = {arena,
                view,
                plan,
                next_step,
                .steps = rf_get(spec, "steps"),
                .prune = rf_get(spec, "prune"),
                .awaits = rf_list(arena),
                .asked = rf_object(arena),
                .requests = {.arena = arena},
                .patience = RF_MINUTE};
    advance(&r);
    rf_child_requests requests = rf_number_requests(&r.requests);
    rf_step step = {.phase = RF_PHASE_WAITING, .wake = RF_NEVER, .awaits = r.awaits};
    if (!requests.count) {
        step.wake = view->now + r.patience;
    } else if (local->repeats.signature == requests.signature &&
               local->repeats.count >= MOST_REPEATS) {
        step.phase = RF_PHASE_STUCK;
    } else {
        step.type = RF_STEP_SUBMIT;
        step.phase = RF_PHASE_BUSY;
        step.requests = requests;
    }
    return step;
}
