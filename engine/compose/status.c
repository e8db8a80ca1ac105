// The events that a composite appends about itself: what it uses, its status, and that it has
// settled.
#include "engine/compose/composer.h"

#include "engine/pipeline/pipeline.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/resolve.h"
#include "engine/spec/lineage.h"
#include "engine/state/in_cluster.h"

#include <string.h>

// Adds the progress fields of resolve/family.h, which the composite's later steps and its children
// read. Gives JSON.
static const char *with_progress(const rf_composer *c, rf_value *status) {
    rf_set(c->arena, status, RF_PASSED_ON, rf_number(c->arena, (double)c->resource->generation));
    rf_set_str(c->arena, status, RF_RENDERED_WITH, c->holds_back_change ? NULL : c->revision);
    rf_set(c->arena, status, RF_APPROVAL_USED,
           c->resource->may_replace ? rf_number(c->arena, (double)c->resource->approved) : NULL);
    bool any_deleting = false;
    RF_EACH_MEMBER(member, c)
        any_deleting |= member->resource->deleting;
    rf_set(c->arena, status, RF_CLEARED,
           c->cleared && any_deleting ? rf_number(c->arena, (double)c->cleared) : NULL);
    rf_set(c->arena, status, RF_DELETION_ORDER, c->order);
    return rf_json(c->arena, status);
}

static const char *status_of(const rf_composer *c) {
    rf_value *status = rf_edit(c->arena, c->rendering.status), *refs = rf_list(c->arena);
    for (size_t i = 0; i < c->parent.observed_count; i++) {
        const rf_value *names = rf_naming_part(c->arena, c->parent.observed[i].manifest);
        rf_value *ref = rf_merge(c->arena, names, rf_get(names, "metadata"));
        rf_set(c->arena, ref, "metadata", NULL);
        rf_push(c->arena, refs, ref);
    }
    if (c->parent.kind->claim) {
        rf_set(c->arena, status, "resourceRef", rf_item(refs, 0));
        return with_progress(c, status);
    }
    rf_set(c->arena, status, "resourceRefs", refs);
    const rf_value *warnings = rf_warnings_with_revision(c);
    rf_set(c->arena, status, "warnings", rf_count(warnings) ? warnings : NULL);
    rf_set_revision(c, status);
    rf_set(c->arena, status, "compositionRef",
           rf_with(c->arena, NULL, "name", rf_at(c->parent.composition, "metadata.name")));
    return with_progress(c, status);
}

bool rf_record_progress(rf_composer *c) {
    const rf_object_state *object = rf_current(c->resource);
    rf_value *status = rf_edit(c->arena, c->parent.status);
    if (c->resource->deleting) // every child parses this status at every step, so keep it small
        rf_set(c->arena, status, "resourceRefs", NULL);
    const char *fields = with_progress(c, status);
    if (!object || c->requests.size || rf_eq(fields, object->observation.fields))
        return false;
    rf_compose_append(c, RF_OBSERVED)->observed.observation =
        (rf_observation){object->observation.presence, .fields = fields};
    return true;
}

bool rf_record_conditions(rf_composer *c, const rf_value *answer) {
    const rf_object_state *object = rf_current(c->resource);
    const rf_value *status = rf_with_answer_conditions(c->arena, c->parent.status, answer);
    if (!object || c->resource->deleting || rf_equal(status, c->parent.status))
        return false;
    rf_compose_append(c, RF_OBSERVED)->observed.observation =
        (rf_observation){object->observation.presence, .fields = rf_json(c->arena, status)};
    return true;
}

static void add_use(const rf_composer *c, rf_buf *uses, const char *field, const char *key) {
    const rf_resource *used = key ? rf_resource_find(c->view->state, key) : NULL;
    if (used && rf_exists(used))
        rf_buf_add(uses, &(rf_use){field, used->key, RF_NONE, used->requested, RF_USES},
                   sizeof(rf_use));
}

static rf_uses uses_of(const rf_composer *c) {
    rf_buf uses = {.arena = c->arena};
    add_use(c, &uses, "kind", c->parent.kind->definition->key);
    add_use(c, &uses, "compositionRef", c->composition ? c->composition->key : NULL);
    return (rf_uses){(void *)uses.data, uses.size / sizeof(rf_use)};
}

bool rf_ensure_uses_recorded(rf_composer *c) {
    const rf_object_state *object = rf_current(c->resource);
    rf_uses uses = uses_of(c);
    if (object && rf_uses_within(&uses, &object->uses))
        return true;
    rf_adopted_event *adopted = &rf_compose_append(c, RF_ADOPTED)->adopted;
    adopted->origin = RF_BY_WATCHING;
    rf_value *status = rf_edit(c->arena, c->parent.status);
    rf_set_revision(c, status);
    adopted->observation = (rf_observation){RF_PENDING, .fields = rf_json(c->arena, status)};
    adopted->uses = uses.items;
    adopted->use_count = uses.count;
    rf_value *inputs = rf_edit(c->arena, object ? rf_json_read(c->arena, object->inputs) : NULL);
    rf_set_str(c->arena, inputs, "life", c->parent.life);
    if (rf_is_adopting(c->arena, c->resource))
        rf_set(c->arena, inputs, "adopt", rf_number(c->arena, (double)c->resource->generation));
    adopted->inputs = rf_json(c->arena, inputs);
    return false;
}

static bool check_secret_is_free(rf_composer *c) {
    const char *key = rf_connection_key(c->arena, c->parent.manifest);
    const rf_resource *rival = rf_rival_writer(c->arena, c->view->graph, c->resource, key);
    return !rival || rf_compose_hold(c, rival->key, true, RF_CAUSE_SECRET_TAKEN, RF_SECRET_IS_TAKEN,
                                     rf_compose_label(c, rival->key), rf_compose_label(c, key));
}

static void settle(rf_composer *c) {
    const rf_resource *resource = c->resource;
    rf_value *kept = rf_object(c->arena);
    rf_set(c->arena, kept, "connection", c->rendering.connection);
    rf_set_str(c->arena, kept, "life", c->parent.life);
    const char *inputs = rf_json(c->arena, kept);
    if (!check_secret_is_free(c) ||
        (resource->settled && !resource->hold && rf_eq(rf_current(resource)->inputs, inputs)))
        return;
    rf_uses uses = uses_of(c);
    rf_settled_event *settled = &rf_compose_append(c, RF_SETTLED)->settled;
    settled->inputs = inputs;
    settled->uses = uses.items;
    settled->use_count = uses.count;
}

static bool has_all_at_rest(const rf_composer *c) {
    RF_EACH_MEMBER(member, c)
        if (!rf_is_at_rest(member->resource))
            return false;
    return true;
}

// A sibling in the cluster whose controller has yet to give the child a value, or NULL.
static const rf_observed *awaited_in_cluster(const rf_composer *c, const rf_child *child) {
    RF_EACH(source, child->sources) {
        const rf_observed *sibling = rf_child_named(c, source->key)->observed;
        if (rf_true(source->value) && sibling && rf_is_in_cluster(sibling->manifest))
            return sibling;
    }
    return NULL;
}

// `unready` is the first child that isn't ready, or NULL.
static void explain_wait(rf_composer *c, const rf_child *unready) {
    c->step.phase = c->hold.why ? c->step.phase : RF_PHASE_WAITING;
    if (c->hold.why || rf_inherit_problem(c))
        return;
    const rf_observed *awaited =
        unready && unready->incomplete ? awaited_in_cluster(c, unready) : NULL;
    if (awaited && has_all_at_rest(c))
        rf_compose_hold(c, awaited->key, false, RF_CAUSE_VALUE_MISSING,
                        "resource %s waits for %s: %s", unready->name,
                        rf_compose_label(c, awaited->key), unready->incomplete);
    else if (unready && unready->incomplete && has_all_at_rest(c))
        rf_compose_hold(c, c->composition ? c->composition->key : NULL, true,
                        RF_CAUSE_RENDER_FAILED, "resource %s: %s", unready->name,
                        unready->incomplete);
    else if (unready && unready->observed && has_all_at_rest(c))
        rf_compose_hold(c, unready->observed->key, false, RF_CAUSE_VALUE_MISSING, "%s %s",
                        rf_compose_label(c, unready->observed->key),
                        c->answer ? "fails its readiness checks, or no step marks it ready as "
                                    "function-auto-ready does"
                                  : "fails its readiness checks");
    else if (c->rendering.unready && has_all_at_rest(c))
        rf_compose_hold(c, NULL, false, RF_CAUSE_VALUE_MISSING,
                        "a function says that it isn't ready");
    else if (c->resource->hold) // only Settled ends a hold, so replace the outdated one
        rf_compose_hold(c, NULL, false, RF_CAUSE_SOURCE_NOT_READY,
                        "one of its resources is not ready");
}

void rf_record_status(rf_composer *c) {
    const rf_child *unready = NULL;
    RF_EACH_CHILD(child, &c->rendering)
        if (child->incomplete ? !(unready && unready->incomplete) : !child->ready && !unready)
            unready = child;
    const rf_observation *known = &rf_current(c->resource)->observation;
    bool ready = !unready && !c->rendering.unready;
    rf_observation now = {ready ? RF_READY : RF_PENDING, .fields = status_of(c)};
    if (strlen(now.fields) + strlen(rf_json(c->arena, c->rendering.connection)) >
        RF_LARGEST_MANIFEST)
        rf_compose_hold(c, NULL, true, RF_CAUSE_TOO_LARGE,
                        "its status is larger than %d KiB; patch less into it",
                        RF_LARGEST_MANIFEST >> 10);
    else if (now.presence != known->presence || !rf_eq(now.fields, known->fields))
        rf_compose_append(c, RF_OBSERVED)->observed.observation = now;
    else if (ready && !c->hold.why && has_all_at_rest(c))
        settle(c);
    else
        explain_wait(c, unready);
}
