// The entry point for a resource's next step, and the outline of a composite's step.
#include "engine/compose/composer.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/catalog/definition.h"
#include "engine/compose/run_plan.h"
#include "engine/harm/reviewed.h"
#include "engine/spec/kept.h"
#include "engine/spec/label.h"
#include "engine/spec/policy.h"
#include "engine/state/composite.h"
#include "engine/state/in_cluster.h"
#include "engine/state/revisions.h"
#include "refold/manifest.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// How often a composite sends the same requests before it gives up. A few repeats are normal,
// because admission ignores a request if something that it was rendered from has just changed.
enum { MOST_REPEATS = 5 };

bool rf_is_definition(const char *key) {
    return rf_starts(key, RF_XRD_ID "/") || rf_starts(key, RF_COMPOSITION_ID "/");
}

static void learn_of_cluster(rf_catalog *catalog, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    bool delegates = rf_starts(resource->key, RF_DELEGATION_ID "/");
    if (!delegates && !(resource->manifest && strstr(resource->manifest, RF_IN_CLUSTER)))
        return;
    const rf_value *manifest = rf_json_read(&scratch, resource->manifest);
    if (delegates)
        rf_catalog_delegate(catalog, resource->key,
                            resource->deleting ? NULL : rf_str(rf_at(manifest, "spec.group")));
    else if (rf_is_in_cluster(manifest))
        rf_catalog_learn_cluster_kind(catalog, rf_get_str(manifest, "apiVersion"),
                                      rf_get_str(manifest, "kind"));
}

void rf_learn_kinds(rf_catalog *catalog, const rf_resource *resource) {
    learn_of_cluster(catalog, resource);
    if (rf_is_definition(resource->key))
        rf_catalog_define(catalog, resource->key, resource->manifest, resource->source);
    RF_SCRATCH(scratch);
    for (const rf_revision *each = resource->revisions; each; each = each->older)
        rf_catalog_store_revision(catalog, resource->key,
                                  rf_revision_name(&scratch, resource, each), each->manifest);
}

const rf_value *rf_rendering_warnings(rf_arena *arena, const rf_resource *resource) {
    return resource->deleting ? NULL : rf_get(rf_composite_status(arena, resource), "warnings");
}

void rf_count_repeat(rf_repeats *repeats, const rf_child_requests *requests) {
    bool same = repeats->signature == requests->signature;
    *repeats = (rf_repeats){requests->signature, same ? repeats->count + 1 : 1};
}

const char *rf_compose_label(const rf_composer *c, const char *key) {
    return rf_distinct_label(c->arena, c->view->catalog, c->view->state, key);
}

void rf_compose_await(rf_composer *c, const char *key) {
    rf_push(c->arena, c->awaits, rf_string(c->arena, key));
}

bool rf_compose_hold(rf_composer *c, const char *subject, bool needs_person, rf_cause why,
                     const char *format, ...) {
    if (c->hold.why)
        return false;
    rf_error line;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(line.text, sizeof line.text, format, args);
    va_end(args);
    rf_compose_await(c, subject);
    c->hold = (rf_hold){.why = why,
                        .subject = subject,
                        .message = rf_one_line(c->arena, line.text, sizeof line.text),
                        .needs_person = needs_person};
    c->step.phase = needs_person ? RF_PHASE_STUCK : RF_PHASE_WAITING;
    return false;
}

rf_event *rf_compose_append(rf_composer *c, rf_event_type type) {
    const rf_resource *resource = c->resource;
    const rf_object_state *object = rf_current(resource);
    c->step.type = RF_STEP_APPEND;
    rf_event *event = &c->step.event;
    *event = rf_decided_event(type, resource, c->view->now);
    const rf_identity identity = rf_composite_identity();
    int64_t serial = object ? object->serial : RF_NONE;
    if (type == RF_ADOPTED)
        event->adopted.identity = identity;
    else if (type == RF_OBSERVED)
        event->observed =
            (rf_observed_event){.object = serial, .intent = RF_NONE, .identity = identity};
    else if (type == RF_SETTLED)
        event->settled = (rf_settled_event){.object = serial, .identity = identity};
    else if (type == RF_DROPPED)
        event->dropped.object = serial;
    return event;
}

// Appends the hold, unless the journal already has the same hold since the last request. The
// exception is a hold for requests that have no effect: it is appended again after each retry of
// those requests.
static void record_hold(rf_composer *c) {
    const rf_hold *had = c->resource->hold, *hold = &c->hold;
    if (had && had->offset > c->resource->requested && had->why == hold->why &&
        rf_eq(had->subject, hold->subject) && had->needs_person == hold->needs_person &&
        rf_eq(had->message, hold->message) && rf_eq(had->fingerprint, hold->fingerprint) &&
        (!hold->fingerprint || c->step.wake != RF_NEVER))
        return;
    rf_held_event *held = &rf_compose_append(c, RF_HELD)->held;
    held->why = hold->why;
    held->subject = hold->subject;
    held->reason = rf_cause_reason(hold->why);
    held->message = hold->message;
    held->needs_person = hold->needs_person;
    held->fingerprint = hold->fingerprint;
}

rf_child_requests rf_number_requests(rf_buf *gathered) {
    rf_child_request *items = (void *)gathered->data;
    size_t count = gathered->size / sizeof *items;
    uint64_t signature = 0;
    for (size_t i = 0; i < count; i++) {
        items[i].request.following = (int64_t)(count - 1 - i);
        items[i].request.records = (int64_t)count;
        signature = signature * 31 + rf_hash(items[i].request.manifest) + items[i].request.op;
    }
    return (rf_child_requests){items, count, signature};
}

static const char *fingerprint_of(const rf_composer *c, const rf_child_requests *requests) {
    return rf_format(c->arena, "%016" PRIx64, requests->signature);
}

// The hold that was recorded for these very requests within the last hour, or NULL.
static const rf_hold *standing_refusal(const rf_composer *c, const rf_child_requests *requests) {
    const rf_hold *had = c->resource->hold;
    bool stands = had && had->offset > c->resource->requested &&
                  rf_eq(had->fingerprint, fingerprint_of(c, requests)) &&
                  c->view->now < had->time + RF_HOUR;
    return stands ? had : NULL;
}

// Requests that admission keeps refusing are tried again hourly, or when anything changes.
static bool should_give_up(const rf_composer *c, const rf_child_requests *requests,
                           rf_repeats repeats) {
    return standing_refusal(c, requests) ||
           (repeats.signature == requests->signature && repeats.count >= MOST_REPEATS);
}

// Holds the composite because its requests have no effect. This hold replaces any other.
static void give_up(rf_composer *c, const rf_child_requests *requests) {
    const rf_hold *standing = standing_refusal(c, requests);
    const char *child = requests->items->key;
    c->hold = (rf_hold){0};
    c->step = (rf_step){.wake = standing ? standing->time + RF_HOUR : RF_NEVER};
    rf_compose_hold(c, child, true, RF_CAUSE_NOT_CONVERGING,
                    "its request for %s has no effect; `refold history --type Rejected` says why",
                    rf_compose_label(c, child));
    c->hold.fingerprint = fingerprint_of(c, requests);
}

static void hold_paused(rf_composer *c) {
    const char *above = c->spec.paused_by;
    if (above)
        rf_compose_hold(c, above, false, RF_CAUSE_PAUSED,
                        "paused with %s; remove crossplane.io/paused there",
                        rf_compose_label(c, above));
    else if (rf_is_kept(c->spec.manifest, RF_PAUSE_ANNOTATION))
        rf_compose_hold(c, NULL, false, RF_CAUSE_PAUSED, RF_KEPT_PAUSE_TEXT,
                        rf_compose_label(c, c->resource->key));
    else
        rf_compose_hold(c, NULL, false, RF_CAUSE_PAUSED,
                        "paused by its manifest; remove crossplane.io/paused");
    c->step.phase = RF_PHASE_PAUSED;
}

static void compose(rf_composer *c) {
    const rf_resource *resource = c->resource;
    if (rf_defer_while_children_work(c))
        return;
    c->spec = rf_spec_in_force(c->arena, c->view->state, c->view->catalog, resource);
    rf_gather_family(c);
    if (resource->deleting && resource->next_uid != RF_NONE && c->parent.observed_count) {
        rf_compose_append(c, RF_REINSTATED);
    } else if (c->spec.paused) {
        hold_paused(c);
    } else {
        rf_pass_approval(c);
        (resource->deleting ? rf_remove_family : rf_maintain_family)(c);
    }
}

// Turns what the composer has gathered into one step. An event goes first, then the requests for
// children, then a new hold.
static rf_step conclude(rf_composer *c, rf_repeats repeats) {
    rf_child_requests requests = rf_number_requests(&c->requests);
    if (c->step.type == RF_STEP_IDLE && requests.count) {
        if (should_give_up(c, &requests, repeats))
            give_up(c, &requests);
        else
            c->step.type = RF_STEP_SUBMIT;
    }
    if (c->step.type == RF_STEP_IDLE && c->hold.why)
        record_hold(c);
    if (c->step.type != RF_STEP_IDLE)
        c->step.phase = RF_PHASE_BUSY;
    if (c->step.phase == RF_PHASE_WAITING && (c->view->state->paused || c->view->observe_only))
        c->step.phase = RF_PHASE_PAUSED;
    c->step.requests = requests;
    c->step.awaits = c->awaits;
    return c->step;
}

rf_composer rf_composer_for(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                            const rf_local *local) {
    return (rf_composer){arena,
                         view,
                         resource,
                         local,
                         .parent.kind = rf_kind_of_key(view->catalog, resource->key),
                         .requests.arena = arena,
                         .step = {.phase = RF_PHASE_DONE, .wake = RF_NEVER},
                         .awaits = rf_list(arena)};
}

rf_step rf_next_step(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                     const rf_local *local) {
    const rf_kind *kind = rf_kind_of_key(view->catalog, resource->key);
    if (rf_is_plan(resource->key) && rf_exists(resource) && !resource->deleting)
        return rf_step_of_plan(arena, view, resource, local, rf_next_step);
    if (!kind || !kind->definition || !rf_exists(resource))
        return rf_decide(arena, view, resource, local);
    rf_composer c = rf_composer_for(arena, view, resource, local);
    compose(&c);
    return conclude(&c, local->repeats);
}
